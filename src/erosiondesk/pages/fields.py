"""The fields of a fillable PDF: adding them to one that was laid out, and reading them back."""

import logging
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from pypdf import PdfReader, PdfWriter, generic

#: A link to this, followed by a field's name, marks where that field goes.
LINK = "field:"
MAX_FIELDS = 2000
_PRINTS, _HIDDEN = 4, 2
_READ_ONLY, _MULTILINE = 1, 1 << 12
_TALLEST_LINE = 28
_TICK = b"q 1.3 w 2 5 m 4.2 2.2 l 8.2 8 l S Q"
logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it works around.


def with_fields(pdf: bytes, labels: Mapping[str, str], hidden: Mapping[str, str]) -> bytes:
    """Turn each marked link into a field. A square one becomes a check box, and any other text.

    `labels` says what a screen reader calls each. `hidden` has values that travel with the form.
    """
    writer = PdfWriter(clone_from=BytesIO(pdf))
    fields = []
    for page in writer.pages:
        for reference in page.annotations or ():
            link = reference.get_object()
            if (target := str(link.get("/A", {}).get("/URI", ""))).startswith(LINK):
                name = target.removeprefix(LINK)
                for key in ("/A", "/Border", "/Contents"):
                    link.pop(key, None)
                link.update(_object({"/Subtype": "/Widget", "/F": _PRINTS, **_kind(writer, link)}))
                link.update(_texts({"/T": name, "/TU": labels[name]}))
                link[generic.NameObject("/P")] = page.indirect_reference
                fields.append(reference)
    for name, value in hidden.items():
        unseen = {"/Subtype": "/Widget", "/FT": "/Tx", "/F": _HIDDEN, "/Ff": _READ_ONLY}
        widget = _object(unseen | {"/Type": "/Annot", "/Rect": [0, 0, 0, 0]})
        widget.update(_texts({"/T": name, "/V": value, "/DV": value}))
        fields.append(writer.add_annotation(len(writer.pages) - 1, widget).indirect_reference)
    font = {
        "/Type": "/Font",
        "/Subtype": "/Type1",
        "/BaseFont": "/Helvetica",
        "/Encoding": "/WinAnsiEncoding",
    }
    form = _object(
        {"/Fields": fields, "/DR": {"/Font": {"/Helv": writer._add_object(_object(font))}}}
    )
    form.update(_texts({"/DA": "/Helv 9 Tf 0 g"}))
    writer.root_object[generic.NameObject("/AcroForm")] = writer._add_object(form)
    result = BytesIO()
    writer.write(result)
    return result.getvalue()


def values_in(source: bytes | Path, *, only_typed: bool = False) -> dict[str, str]:
    """Each field's text by its name. A checked box has "yes". A damaged or locked file has none.

    They are read from the pages, since some viewers lose the form's own list when they save.
    """
    values: dict[str, str] = {}
    try:
        with BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            for page in PdfReader(file).pages:
                for reference in (page.annotations or [])[:MAX_FIELDS]:
                    widget = reference.get_object()
                    field = widget if "/T" in widget else widget.get("/Parent", widget).get_object()
                    if only_typed and (field.get("/FT") == "/Btn" or widget.get("/F") == _HIDDEN):
                        continue
                    if "/T" in field and widget.get("/Subtype") == "/Widget":
                        name = str(field["/T"])
                        values[name] = values.get(name) or _value(field)
    except Exception:  # Damaged data can raise anything.
        return {}
    return values


def _value(field: Any) -> str:
    value = field["/V"].get_object() if "/V" in field else ""
    if field.get("/FT") == "/Btn":
        return "" if str(value).lstrip("/") in ("", "Off") else "yes"
    if isinstance(value, generic.StreamObject):
        value = generic.create_string_object(value.get_data())
    return "\n".join(value.splitlines()).strip() if isinstance(value, str) else ""


def _kind(writer: PdfWriter, link: Any) -> dict[str, Any]:
    left, bottom, right, top = map(float, link["/Rect"])
    width, height = abs(right - left), abs(top - bottom)
    if width > height + 1:
        is_tall = height > _TALLEST_LINE
        size = generic.TextStringObject("/Helv 9 Tf 0 g")
        return {"/FT": "/Tx", "/Ff": _MULTILINE if is_tall else 0, "/DA": size}

    def drawing(content: bytes) -> Any:
        stream = generic.DecodedStreamObject()
        stream.set_data(content)
        stream.update(_object({"/Type": "/XObject", "/Subtype": "/Form", "/BBox": [0, 0, 10, 10]}))
        return writer._add_object(stream)

    looks = {"/N": {"/Yes": drawing(_TICK), "/Off": drawing(b"")}}
    return {"/FT": "/Btn", "/V": "/Off", "/AS": "/Off", "/AP": looks}


def _texts(texts: Mapping[str, str]) -> dict[Any, Any]:
    return {generic.NameObject(k): generic.TextStringObject(v) for k, v in texts.items()}


def _object(value: Any) -> Any:
    """A plain value as a PDF object. A string is taken as a name."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject({_object(k): _object(v) for k, v in value.items()})
        case list():
            return generic.ArrayObject(map(_object, value))
        case str():
            return generic.NameObject(value)
    return generic.NumberObject(value)
