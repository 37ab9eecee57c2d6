"""What a table leaves open, and the user's answers."""

from collections.abc import Mapping
from typing import Annotated, Literal
from zlib import crc32

from pydantic import Field

from dispatch.core.arguments import Date, Input, Result, Text
from dispatch.core.errors import DispatchError, suggestion
from dispatch.core.messages import Message, Next
from dispatch.core.validation import refusal, validated
from dispatch.importing.values.dates import DateOrder
from dispatch.importing.values.numbers import Decimal

# The answers to these hold for a layout, not for one file, and so do those whose key has a colon.
_LASTING = ("single_time", "load", "weight_unit", "amounts", "per", "no_address", "no_date", "regulars")
LAYOUT = "layout"  # the key of the question that gathers them


class Given(Input):
    date: Date | None = None
    date_order: DateOrder | None = None
    decimal: Decimal | None = None
    single_time: Literal["at", "by", "from", "none"] | None = None
    load: Literal["kg", "units", "m3"] | None = None
    weight_unit: Literal["g", "kg", "lb"] | None = None
    amounts: Literal["text", "plan"] | None = None
    per: Literal["piece", "line", "order"] | None = None
    no_address: Literal["billing", "skip"] | None = None
    no_date: Literal["above", "given"] | None = None
    layout: Annotated[str, Field(pattern=r"^accept(-[0-9a-f]{4})?$")] | None = None
    carried: Literal["same", "new"] | None = None
    repeated: Literal["same", "new"] | None = None
    regulars: Literal["same", "new"] | None = None  # `repeated` as it was answered about standing orders
    moved: Literal["move", "new"] | None = None
    sheet: Text | None = None
    encoding: Text | None = None


class Option(Result):
    value: str
    label: str


class Doubt(Result):
    """Answered by `answers[key]`: the value of one of its options, or a date where it has none."""

    key: str
    question: str
    options: list[Option]
    about: str | None = None  # in short: a column with some of its values, or one value

    def __str__(self) -> str:
        choices = " or ".join(f"'{option.value}' ({option.label})" for option in self.options)
        return f"{self.question} Answer '{self.key}' with {choices or 'YYYY-MM-DD'}."

    @property
    def proposal(self) -> str:
        return f"{self.question} Proposed: {self.options[0].label}."


class Question(Doubt):
    """The first option of each of its `doubts` is proposed. To correct one, answer its key as well."""

    doubts: list[Doubt] | None = None

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *(f"- {doubt}" for doubt in self.doubts or ())])


class OpenQuestionsError(DispatchError):
    def __init__(self, questions: list[Question]) -> None:
        fact = "\n".join(["Nothing was imported yet.", *map(str, questions)])
        super().__init__(Message(fact, Next("give the `answers`", "import_table"), "open_questions"))
        self.questions = questions


class Answers:
    """Keys such as `column:Tour` and `value:Weird` are about one column or one value."""

    def __init__(self, answers: Mapping[str, str | None]) -> None:
        self._all = {key: value for key, value in answers.items() if value is not None}
        self._parse()
        self.open: dict[str, Question] = {}
        self.assumed: list[Doubt] = []

    def _parse(self) -> None:
        self.given = validated(Given, {key: value for key, value in self._all.items() if ":" not in key})
        for key in self._all:
            if ":" in key and key.partition(":")[0] not in ("column", "field", "value"):
                raise refusal({key: "is no question's key."})

    def about(self, subject: str) -> dict[str, str]:
        start = f"{subject}:"
        return {key.removeprefix(start): value for key, value in self._all.items() if key.startswith(start)}

    def get(self, key: str, options: Mapping[str, str]) -> str | None:
        answer = self._all.get(key)
        if answer is not None and answer not in options:
            raise refusal({key: f"cannot be '{answer}'. {suggestion(answer, options)}"})
        return answer

    def keep(self, key: str, answer: str) -> None:
        """Take this as the user's answer, so that it is remembered with the layout."""
        self._all[key] = answer
        self._parse()

    def recall(self, earlier: Mapping[str, str]) -> None:
        self._all = {**earlier, **self._all}
        self._parse()

    def lasting(self) -> dict[str, str]:
        return {key: value for key, value in self._all.items() if key in _LASTING or key.startswith("value:")}

    def require_all(self, unless: bool) -> None:
        if self.open and not unless:
            raise OpenQuestionsError(list(self.open.values()))

    def doubts(self) -> list[Question]:
        """The open questions about the layout, which hold for every file with this header."""
        return [
            each
            for key, each in self.open.items()
            if (key in _LASTING or ":" in key) and all(key != other.key for other in self.assumed)
        ]

    def assume(self, key: str, options: list[Option]) -> None:
        """Read on as if the first option had been chosen, to find what else is in doubt."""
        self.assumed.append(
            Doubt(**self.open[key].model_dump(exclude={"doubts", "options"}), options=options)
        )
        self._all[key] = options[0].value
        self._parse()

    def uncorrected(self) -> "Answers":
        """As they were before the user had said anything about the layout."""
        said = {*self.lasting(), *(f"column:{header}" for header in self.about("column")), LAYOUT}
        return Answers({key: value for key, value in self._all.items() if key not in said})

    def gather(self, shown: list[Doubt]) -> list[Doubt]:
        """What was assumed becomes one question, but for what the user has accepted, which is returned.

        A plain "accept" holds for the proposals that the table is first `shown` with. Any others have an
        answer of their own, which only their question tells.
        """
        seen = {(each.key, each.options[0].value) for each in shown}
        fresh = [each for each in self.assumed if (each.key, each.options[0].value) not in seen]
        mark = crc32(" ".join(each.key + each.options[0].value for each in fresh).encode(errors="replace"))
        accept = f"accept-{mark % 16**4:04x}" if fresh else "accept"
        left = [] if self.given.layout == accept else fresh if self.given.layout else self.assumed
        if left[1:]:
            question = Question(
                key=LAYOUT,
                question=f"{len(left)} things in this table are not certain, and the first option of each is "
                "proposed. Check them, and answer those that are wrong as well.",
                options=[Option(value=accept, label="read the rest as proposed")],
                doubts=left,
            )
            self.open = {LAYOUT: question} | self.open
        elif left:
            self.open = {left[0].key: Question(**dict(left[0]))} | self.open
        return [each for each in self.assumed if each not in left]

    def ask(self, key: str, question: str, options: Mapping[str, str], about: str | None = None) -> None:
        """The likeliest option comes first. Only the first question of a key is kept."""
        listed = [Option(value=value, label=label) for value, label in options.items()]
        self.open.setdefault(key, Question(key=key, question=question, options=listed, about=about))
