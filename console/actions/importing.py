"""Importing a sheet: pick it, settle what is in doubt, look it over, take it in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from console import entries
from console.dialogs.choose import Choose, choose_text
from console.dialogs.files import PickFile
from console.dialogs.fill import Fill
from console.dialogs.review import Review, Shown, read_as
from console.entries import Date, Entry, Values
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import Form
from console.widgets.table import Column
from dispatch.importing import tool
from dispatch.importing.columns.corrections import SHARED
from dispatch.importing.questions import Doubt, Question
from dispatch.importing.report import ColumnPreview, Imported
from dispatch.importing.vocabulary import Importable

_SUFFIXES = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".geojson"]
_NOT_USED = "not used"
_ACCEPT = "Read them as proposed"
_SMALL_BYTES = 100_000  # a larger file is read by the background server


@command("i", "Import", Call("import_table"))
async def import_table(console: Shell) -> None:
    """Import orders, vehicles, depots, zones or results from a spreadsheet, CSV or JSON, after a preview."""
    kinds = {kind.replace("_", " "): kind for kind in get_args(Importable)}
    name = await console.ask(choose_text("Import", "What the sheet holds", list(kinds)))
    if name and (file := await console.pick(PickFile(f"Import {name}", console.folder, _SUFFIXES))):
        await _Import(console, kinds[name], file).run()


@dataclass
class _Import:
    console: Shell
    kind: str
    file: Path
    mapping: dict[str, str | None] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    products: set[str] = field(default_factory=set)  # the columns of products that were hidden

    async def run(self) -> None:
        header = ""
        while trial := await self._call(dry_run=True):
            if trial.questions:
                if not await self._settle(trial.questions[0]):
                    return
                continue
            wish = await self.console.ask(Review(f"Import {self.file.name}", trial, header))
            if isinstance(wish, ColumnPreview):
                header = wish.header
                await self._map(trial, wish)
            elif isinstance(wish, Shown):
                header = wish.column.header
                self._show_or_hide(wish.column)
            elif wish == "options":
                await self._options()
            elif wish == "save_rejected":
                await self._save_rejected()
            elif wish is None:
                return
            else:
                await self._take_in()
                return

    async def _call(self, **more: Any) -> Imported | None:
        arguments: Values = {
            "kind": self.kind,
            "path": str(self.file),
            "mapping": self.mapping,
            "answers": self.answers,
        } | more
        if self.file.is_file() and self.file.stat().st_size > _SMALL_BYTES:
            return await self.console.job(f"Reading {self.file.name}", "import_table", arguments, Imported)
        return await self.console.call(tool.import_table, **arguments)

    async def _settle(self, question: Question) -> bool:
        """Accept all that is proposed, or correct one reading and see what is left."""
        if not question.doubts:
            return await self._answer(question)
        doubts = {
            f"{at}. {doubt.about or doubt.question} → {doubt.options[0].label}": doubt
            for at, doubt in enumerate(question.doubts, 1)
        }
        intro = ["These readings are not certain. Choose one to see why, or to correct it."]
        columns: list[Column[str]] = [Column("", str, 20, grow=1)]
        label = await self.console.ask(Choose(self.file.name, columns, [_ACCEPT, *doubts], intro=intro))
        if label == _ACCEPT:
            self.answers |= {doubt.key: doubt.options[0].value for doubt in question.doubts}
        return label == _ACCEPT or (label is not None and await self._answer(doubts[label]))

    async def _answer(self, question: Doubt) -> bool:
        if question.options:
            values = {option.label: option.value for option in question.options}
            label = await self.console.ask(
                choose_text(self.file.name, "", list(values), intro=[question.question])
            )
            answer = None if label is None else values[label]
        else:
            form = [Date("date", "Deliver on", today=self.console.today)]

            async def submit(filled: Form) -> Any:
                return entries.read(form, filled.values)["date"]

            start = entries.fields(form, date=self.console.date)
            answer = await self.console.ask(
                Fill(self.file.name, start, submit, "Go on", intro=[question.question])
            )
        if answer is not None:
            self.answers[question.key] = answer
        return answer is not None

    async def _map(self, trial: Imported, column: ColumnPreview) -> None:
        assert trial.preview
        names = {_NOT_USED: None} | {read_as(name): name for name in trial.preview.fields}
        intro = [f"For example: {column.sample}"] if column.sample else []
        dialog = choose_text(
            column.header,
            "Read as",
            list(names),
            intro=intro,
            start=column.field and read_as(column.field),
        )
        if label := await self.console.ask(dialog):
            name = names[label]
            if name not in SHARED:  # the column that had the field gives it up
                self.mapping |= {header: None for header, taken in trial.mapping.items() if taken == name}
            self.mapping[column.header] = name

    def _show_or_hide(self, column: ColumnPreview) -> None:
        shown = "product" if column.header in self.products else "details"
        self.products |= {column.header} if column.field == "product" else set()
        self.mapping[column.header] = "office_details" if column.kept == "details" else shown

    async def _options(self) -> None:
        options = [
            Date("date", "Date", "for rows that have none", today=self.console.today),
            Entry("encoding", "Encoding", "as detected; or utf-8, cp1252, …"),
            Entry("sheet", "Sheet", "of a workbook"),
        ]

        async def submit(filled: Form) -> Values:
            kept = {key: value for key, value in self.answers.items() if key not in filled.values}
            answers = kept | entries.given(options, filled.values)
            await self._call(dry_run=True, answers=answers)
            return answers

        answers = await self.console.ask(
            Fill("Options", entries.fields(options, None, **self.answers), submit, "Apply")
        )
        self.answers = self.answers if answers is None else answers

    async def _save_rejected(self) -> None:
        if saved := await self._call(dry_run=True, save_rejected=f"{self.file.stem}-to-mend.csv"):
            await self.console.show_files(
                "The bad rows, to mend and import again", [saved.rejected_file or ""]
            )

    async def _take_in(self) -> None:
        if imported := await self._call():
            if imported.dates and (self.console.date not in imported.dates):
                self.console.go_to(imported.dates[0])
            self.console.report(imported)
