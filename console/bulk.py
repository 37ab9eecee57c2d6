"""A command on several rows does what it can, in one call, and notes why it left out the rest."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from dispatch.core.errors import DispatchError, refusal_of

R = TypeVar("R", covariant=True)


class Done(NamedTuple, Generic[R]):
    result: R
    ids: list[str]
    """Those that it was done for."""
    refused: dict[str, str]
    """The cause for each of the others."""


class Bulk(NamedTuple):
    ids: Sequence[str]
    refused: Mapping[str, str] = {}
    """Those of `ids` that are known beforehand not to qualify."""

    def rest(self) -> list[str]:
        """The ids that may qualify. It refuses if there are none."""
        if rest := [each for each in self.ids if each not in self.refused]:
            return rest
        raise refusal_of(self.refused)

    async def run(self, work: Callable[[list[str]], Awaitable[R]]) -> Done[R]:
        """A refused call writes nothing and names every id in its way, so a few tries do for thousands."""
        rest, refused = self.rest(), dict(self.refused)
        while True:
            try:
                return Done(await work(rest), rest, refused)
            except DispatchError as error:
                if error.refused.keys().isdisjoint(rest):
                    raise
                refused |= error.refused
                if not (rest := [each for each in rest if each not in refused]):
                    raise refusal_of(refused, error.fields) from error
