"""A field that hides what is typed."""

from typing import Any

from erosiondesk.gui.forms.editors import TextEdit


class SecretEdit(TextEdit):
    """A password editor. Its value keeps leading and trailing spaces."""

    def __init__(self, hint: str = "") -> None:
        super().__init__(hint)
        self.setEchoMode(TextEdit.EchoMode.Password)

    def value(self) -> Any:
        return self.text()
