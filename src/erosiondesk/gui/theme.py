"""Colors, fonts and the style sheet, for the light and dark themes."""

from enum import StrEnum
from functools import cache
from string import Template

from msgspec import Struct
from msgspec.structs import asdict
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from erosiondesk.bundled import RESOURCES
from erosiondesk.law.status import Status


class Tone(StrEnum):
    """The meaning of a color. Color is never the only cue: the text must say the same thing."""

    NEUTRAL = "neutral"
    INFO = "info"
    GOOD = "good"
    WARNING = "warning"
    DANGER = "danger"


STATUS_TONES = dict.fromkeys(Status, Tone.NEUTRAL) | {
    **dict.fromkeys((Status.UNDER_REVIEW, Status.APPROVED, Status.STABILIZED), Tone.INFO),
    **dict.fromkeys((Status.INCOMPLETE, Status.AWAITING_INFORMATION, Status.EXPIRED), Tone.WARNING),
    **dict.fromkeys((Status.DEEMED_APPROVED, Status.DISAPPROVED, Status.REVOKED), Tone.DANGER),
    **dict.fromkeys((Status.ISSUED, Status.UNDER_DEVELOPER), Tone.GOOD),
}


class Colors(Struct, frozen=True):
    """A theme's colors. The defaults are the light theme, and `style.qss` uses the names."""

    page: str = "#f3f5f5"
    card: str = "#ffffff"
    hover: str = "#eef3f3"
    picked: str = "#e1eff0"
    text: str = "#1c282c"
    muted: str = "#58676d"
    faint: str = "#7b8a90"
    rule: str = "#ebeff0"
    border: str = "#dde3e5"
    edge: str = "#c3cdd0"
    accent: str = "#1f6f78"
    accent_hover: str = "#185a62"
    link: str = "#1f6f78"
    sidebar: str = "#17353b"
    sidebar_hover: str = "#1e434a"
    sidebar_picked: str = "#27565e"
    sidebar_text: str = "#d3e2e4"
    sidebar_muted: str = "#9db7bb"
    neutral: str = "#47565c"
    neutral_soft: str = "#e9eeef"
    info: str = "#185a62"
    info_soft: str = "#d9ecee"
    good: str = "#22612f"
    good_soft: str = "#dff1e1"
    warning: str = "#7a5000"
    warning_soft: str = "#fdefcf"
    danger: str = "#a32d22"
    danger_soft: str = "#fbe3e0"

    def text_color(self, tone: Tone) -> QColor:
        """The color of text in that tone."""
        return QColor(self._text_and_background(tone)[0])

    def fill_color(self, tone: Tone) -> QColor:
        """The pale background behind text in that tone."""
        return QColor(self._text_and_background(tone)[1])

    def _text_and_background(self, tone: Tone) -> tuple[str, str]:
        return {
            Tone.NEUTRAL: (self.neutral, self.neutral_soft),
            Tone.INFO: (self.info, self.info_soft),
            Tone.GOOD: (self.good, self.good_soft),
            Tone.WARNING: (self.warning, self.warning_soft),
            Tone.DANGER: (self.danger, self.danger_soft),
        }[tone]


LIGHT = Colors()
DARK = Colors(
    page="#151b1d",
    card="#1e2629",
    hover="#273235",
    picked="#21403f",
    text="#e4ebec",
    muted="#a3b2b6",
    faint="#819196",
    rule="#2a3437",
    border="#313c40",
    edge="#465459",
    accent="#237b85",
    accent_hover="#1f6f78",
    link="#6fc7cf",
    sidebar="#0f2226",
    neutral="#c3cfd2",
    neutral_soft="#313c40",
    info="#93d7dd",
    info_soft="#1b474c",
    good="#9bdba7",
    good_soft="#203f28",
    warning="#f2cb7a",
    warning_soft="#473813",
    danger="#ffaba1",
    danger_soft="#522521",
)


def colors() -> Colors:
    """The colors in use, for widgets that paint themselves."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


@cache
def font(pixels: int, *, strong: bool = False, struck: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    result.setStrikeOut(struck)
    return result


def follow_system(app: QApplication) -> None:
    """Load the fonts and icon, and match the system's light or dark mode as it changes."""
    for file in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    app.setFont(font(13))
    app.setWindowIcon(icon("erosiondesk"))

    def match(scheme: Qt.ColorScheme) -> None:
        apply(app, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    app.styleHints().colorSchemeChanged.connect(match)
    match(app.styleHints().colorScheme())


def apply(app: QApplication, chosen: Colors) -> None:
    """Set the application's palette and style sheet from these colors."""
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.page))
    for color, roles in (
        (chosen.page, (role.Window,)),
        (chosen.card, (role.Base, role.Button, role.AlternateBase, role.ToolTipBase)),
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.faint, (role.PlaceholderText,)),
        (chosen.accent, (role.Highlight, role.Accent)),
        (chosen.link, (role.Link,)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(chosen.faint))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=(RESOURCES / "icons").as_posix()))


def restyle(widget: QWidget, **properties: object) -> None:
    """Set properties that the style sheet selects on, and re-polish, which Qt does not do."""
    for name, value in properties.items():
        if widget.property(name) != value:
            widget.setProperty(name, value)
            if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
                widget.style().unpolish(widget)
                widget.style().polish(widget)
