"""What every file that can be shown has in common. Sizes and places are in points."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from PIL.Image import Image

from erosiondesk.problems import Refused

Source = bytes | Path
#: Left, top, right and bottom, from a page's top left.
Rect = tuple[float, float, float, float]
PixelRect = tuple[int, int, int, int]
MAX_PAGES = 2000
#: A 36×48 in sheet at 400 dpi has 276 million.
MAX_PIXELS = 400_000_000


class Unreadable(Refused):
    """A file that cannot be shown. The reason completes "This file…"."""

    def __init__(self, reason: str = "is damaged") -> None:
        super().__init__(f"This file {reason}, so it cannot be shown here. It is still kept.")
        self.reason = reason

    @classmethod
    def too_large(cls, width: int, height: int) -> "Unreadable":
        return cls(f"is too large, with a picture of {width:,} × {height:,} pixels")


class Page(Struct, frozen=True):
    name: str
    width: float
    height: float
    #: False for a picture that does not say how large it was on paper.
    is_true_size: bool = True

    def pixels(self, scale: float) -> tuple[int, int]:
        return max(round(self.width * scale), 1), max(round(self.height * scale), 1)


class Pages(ABC):
    """An open file. Opening, drawing and searching raise `Unreadable`, and can take seconds."""

    pages: Sequence[Page]

    @abstractmethod
    def draw(self, number: int, scale: float, part: PixelRect | None = None) -> Image:
        """That page at `scale` pixels to the point, or only a part of it, in RGB."""

    def draw_to_fit(self, number: int, width: int, height: int) -> Image:
        page = self.pages[number]
        return self.draw(number, min(width / page.width, height / page.height))

    def find(self, number: int, text: str) -> list[Rect] | None:
        """Where the text is on that page. None if the page has no text, as a scan does not."""
        return None

    @abstractmethod
    def close(self) -> None: ...


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise Unreadable(f"is too large, with more than {MAX_PAGES:,} pages")
