"""A box to type in, above a list."""

from textual.widgets import Input


class Search(Input):
    def __init__(self, prompt: str, value: str = "") -> None:
        super().__init__(value, placeholder=prompt, compact=True)
        self.cursor_blink = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is left to whatever holds the box."""
        return action != "submit"
