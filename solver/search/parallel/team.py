"""One search for each thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

from solver.search.anneal import anneal
from solver.search.state.records import Search
from solver.search.state.tables import fork, table_like

Result = TypeVar("Result")


class Team:
    def __init__(self, search: Search, size: int, pool: Executor, *, repeatable: bool) -> None:
        """In a repeatable run nothing may depend on the speed of threads, so each finishes its round."""
        halts = (
            [table_like(search.halt) for _ in range(size)] if repeatable else [table_like(search.halt)] * size
        )
        self.searches: list[Any] = [fork(search)._replace(halt=halt) for halt in halts]
        self._pool = pool

    def map(self, work: Callable[..., Result], *arguments: Sequence[Any]) -> list[Result]:
        """Over the searches and these arguments. The first search stays on the calling thread."""

        first, *rest = zip(self.searches, *arguments, strict=False)
        others = [self._pool.submit(work, *each) for each in rest]
        try:
            results = [work(*first), *(other.result() for other in others)]
        except BaseException:
            self._halt(True)  # a cancel should not wait for the others
            raise
        self._halt(False)
        return results

    def _halt(self, halted: bool) -> None:
        for search in self.searches:
            search.halt[0] = halted

    def anneal(self, iterations: int) -> int:
        """Runs up to this many in all, and returns how many."""
        return sum(
            self.map(
                lambda search: anneal_until_one_is_done(search, max(1, iterations // len(self.searches)))
            )
        )


def anneal_until_one_is_done(search: Any, iterations: int) -> int:
    """The first thread to finish halts the others, so that none stands idle."""
    done = anneal(search, iterations)
    search.halt[0] = True
    return done
