"""What a table leaves open, and the user's answers."""

from collections.abc import Mapping
from itertools import product
from typing import Literal

from dispatch.errors import DispatchError, suggestion
from dispatch.fields import Date, Input, Result, Text
from dispatch.importing.values.dates import DateOrder
from dispatch.importing.values.numbers import Decimal
from dispatch.messages import Message, Next
from dispatch.validation import refusal, validated

# The answers to these hold for a layout, not for one file, and so do those whose key has a colon.
_LASTING = ("single_time", "load", "weight_unit", "amounts", "per", "no_address", "no_date")
_MOST_OPTIONS = 9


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
    carried: Literal["same", "new"] | None = None
    repeated: Literal["same", "new"] | None = None
    moved: Literal["move", "new"] | None = None
    sheet: Text | None = None
    encoding: Text | None = None


class Option(Result):
    value: str
    label: str


class Question(Result):
    """Answered by `answers[key]`: the value of one of its options, or a date where it has none."""

    key: str
    question: str
    options: list[Option]

    def __str__(self) -> str:
        choices = " or ".join(f"'{option.value}' ({option.label})" for option in self.options)
        return f"{self.question} Answer '{self.key}' with {choices or 'YYYY-MM-DD'}."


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

    def _parse(self) -> None:
        for key, answer in list(self._all.items()):
            cells, each = key.removeprefix("value:").split(" | "), answer.split(",")
            if key.startswith("value:") and len(cells) == len(each) > 1:
                del self._all[key]
                self._all |= {f"value:{cell}": one for cell, one in zip(cells, each, strict=True)}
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

    def recall(self, earlier: Mapping[str, str]) -> None:
        self._all = {**earlier, **self._all}
        self._parse()

    def lasting(self) -> dict[str, str]:
        return {key: value for key, value in self._all.items() if key in _LASTING or key.startswith("value:")}

    def require_all(self, unless: bool) -> None:
        if self.open and not unless:
            raise OpenQuestionsError(list(self.open.values()))

    def ask_together(self, keys: list[str]) -> None:
        """Open questions about words of one column become one, while its options stay few."""
        asked = [self.open[key] for key in keys if " | " not in key]
        if len(asked) < 2 or len(asked[0].options) ** len(asked) > _MOST_OPTIONS:
            return
        cells = [self.open.pop(each.key).key.removeprefix("value:") for each in asked]
        options = {
            ",".join(each.value for each in choice): "; ".join(
                f"{cell}: {each.label}" for cell, each in zip(cells, choice, strict=True)
            )
            for choice in product(*(each.options for each in asked))
        }
        others = " and ".join(cells[1:])
        self.ask(f"value:{' | '.join(cells)}", f"{asked[0].question} And with {others}?", options)

    def ask(self, key: str, question: str, options: Mapping[str, str]) -> None:
        """Only the first question of a key is kept: its answer holds for the whole table."""
        listed = [Option(value=value, label=label) for value, label in options.items()]
        self.open.setdefault(key, Question(key=key, question=question, options=listed))
