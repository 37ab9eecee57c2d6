"""What a table leaves open, and the user's answers."""

from dataclasses import dataclass, field
from typing import Literal

from dispatch.errors import DispatchError
from dispatch.fields import Date, Input, Result, Text
from dispatch.importing.values.dates import DateOrder
from dispatch.importing.values.numbers import Decimal


class Given(Input):
    date: Date | None = None
    date_order: DateOrder | None = None
    decimal: Decimal | None = None
    single_time: Literal["at", "by", "from"] | None = None
    load: Literal["kg", "units"] | None = None
    carried: Literal["same", "new"] | None = None
    repeated: Literal["same", "new"] | None = None
    moved: Literal["move", "new"] | None = None
    sheet: Text | None = None
    encoding: Text | None = None


class Option(Result):
    value: str
    label: str


class Question(Result):
    """Answered by `answers[key]`, except for the key `mapping`, which is an argument of its own."""

    key: str
    question: str
    options: list[Option]

    def __str__(self) -> str:
        if self.key == "mapping":
            return f'{self.question} Give a `mapping` of the form {{"header": "field"}}.'
        choices = " or ".join(f"'{option.value}' ({option.label})" for option in self.options)
        return f"{self.question} Set answers.{self.key} to {choices}." if choices else self.question


class OpenQuestionsError(DispatchError):
    def __init__(self, questions: list[Question]) -> None:
        super().__init__("\n".join(["Nothing was imported yet.", *map(str, questions)]))
        self.questions = questions


@dataclass
class Answers:
    given: Given
    open: dict[str, Question] = field(default_factory=dict)

    def ask(self, key: str, question: str, options: list[Option]) -> None:
        """Only the first question of a kind is kept: its answer holds for the whole table."""
        self.open.setdefault(key, Question(key=key, question=question, options=options))
