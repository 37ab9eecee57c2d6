"""A few lines of text."""

from textual.widgets import Static

from console.widgets.text import Line, content


class Card(Static):
    def __init__(self, *lines: Line, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(content(*lines), markup=False, id=id, classes=classes)
        self._lines = lines

    def show(self, *lines: Line) -> None:
        if lines != self._lines:
            self._lines = lines
            # Laying the screen out again is the dearest part of a key press, and a fixed height needs none.
            self.update(content(*lines), layout=self.styles.height is None or self.styles.height.is_auto)
