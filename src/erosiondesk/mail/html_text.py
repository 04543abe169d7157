"""The text of an HTML message. Nothing that it links to is fetched."""

import re
from html.parser import HTMLParser

_UNSEEN = ("style", "script", "title")
_BLOCKS = ("br", "div", "li", "tr", "hr", "blockquote", "table")
_PARAGRAPHS = ("p", "h1", "h2", "h3", "h4")


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_unseen = False
        self._link = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_unseen = tag in _UNSEEN
        if tag in (*_BLOCKS, *_PARAGRAPHS):
            self.pieces.append("\n• " if tag == "li" else "\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")
        elif tag == "a":
            self._link = dict(attrs).get("href") or ""

    def handle_endtag(self, tag: str) -> None:
        self._is_unseen = False
        if tag in _PARAGRAPHS:
            self.pieces.append("\n")
        elif tag in (*_BLOCKS, "ul", "ol"):
            self.pieces.append(" ")
        # A plan is often sent as a link, so where it points must not be lost.
        elif tag == "a" and self._link.startswith("http") and self._link not in self.pieces[-1:]:
            self.pieces.append(f" <{self._link}>")

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            self.pieces.append(re.sub(r"\s+", " ", data))


def text_of(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return "\n".join(line.strip() for line in "".join(reader.pieces).split("\n"))
