"""E-mails as mail programs save them, and forms as people fill them in."""

import ctypes
import struct
from datetime import UTC, datetime
from email.message import EmailMessage
from io import BytesIO

import pypdfium2
from pypdf import PdfWriter
from pypdfium2 import raw

JUNE_7 = "Mon, 07 Jun 2027 14:05:00 -0500"


def message(subject="Hello", text="Hi", sender="Ann Able <ann@example.com>", date=JUNE_7, files=()):
    mail = EmailMessage()
    for name, value in {"From": sender, "Subject": subject, "Date": date}.items():
        if value:
            mail[name] = value
    mail.set_content(text)
    for name, data in dict(files).items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def eml(path, *args, **options):
    path.write_bytes(bytes(message(*args, **options)))
    return path


# Outlook's .msg, written from Microsoft's MS-OXMSG and MS-CFB

_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def _storage(properties, header_size, **children):
    """`properties` has each value by its id. Its Python type decides its type in the file."""
    streams, table = {}, bytes(header_size)
    for number, value in properties.items():
        if isinstance(value, datetime):
            ticks = (value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()
            kind, payload = 0x40, int(ticks) * 10_000_000
        elif isinstance(value, int):
            kind, payload = 0x03, value
        else:
            kind, data = (
                (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            )
            streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
            payload = len(data)
        table += struct.pack("<HHIQ", kind, number, 6, payload)
    return streams | {"__properties_version1.0": table} | children


def outlook_message(properties, attachments=(), header_size=32):
    """An attachment is its properties, or else a message made with a `header_size` of 24."""
    children = {}
    for n, each in enumerate(attachments):
        is_message = "__properties_version1.0" in each
        inner = {"__substg1.0_3701000D": each} if is_message else {}
        own = {0x3705: 5} if is_message else {0x3705: 1} | each
        children[f"__attach_version1.0_#{n:08X}"] = _storage(own, 8, **inner)
    return _storage(properties, header_size, **children)


def compound_file(root):
    """A file with 4,096-byte sectors. `root` has each stream's bytes, or a dict for a storage."""
    sectors, table, small, small_table, entries = [], [], [], [], []

    def chain(data, size, blocks, links):
        start = len(blocks)
        for at in range(0, len(data), size):
            blocks.append(data[at : at + size].ljust(size, b"\0"))
            links.append(len(blocks) if at + size < len(data) else _END)
        return start if data else _END

    def enter(name, value):
        entry = {"name": name, "next": _FREE, "child": _FREE, "kind": 1, "start": 0, "size": 0}
        entries.append(entry)
        if isinstance(value, bytes):
            where = (64, small, small_table) if len(value) < 4096 else (4096, sectors, table)
            entry |= {"kind": 2, "start": chain(value, *where), "size": len(value)}
            return entry
        previous, link = entry, "child"
        for child in sorted(value, key=lambda each: (len(each), each.upper())):
            previous[link] = len(entries)
            previous, link = enter(child, value[child]), "next"
        return entry

    def packed(links):
        return struct.pack(f"<{len(links)}I", *links).ljust(4096, b"\xff")

    top = enter("Root Entry", root)
    top |= {
        "kind": 5,
        "start": chain(b"".join(small), 4096, sectors, table),
        "size": 64 * len(small),
    }
    small_start = chain(packed(small_table), 4096, sectors, table)
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ",
            *(x["name"].encode("utf-16-le"), 2 * len(x["name"]) + 2, x["kind"], 1),
            *(_FREE, x["next"], x["child"], x["start"], x["size"]),
        )
        for x in entries
    )
    directory_start = chain(directory, 4096, sectors, table)
    header = struct.pack(
        "<8s16x5H6x9I",
        *(bytes.fromhex("D0CF11E0A1B11AE1"), 0x3E, 4, 0xFFFE, 12, 6),
        *(len(sectors) - directory_start, 1, directory_start, 0, 4096, small_start, 1, _END, 0),
    )
    header += packed([len(sectors)])[:436]
    return b"".join([header.ljust(4096, b"\0"), *sectors, packed([*table, 0xFFFFFFFD])])


# Forms. A value of True checks a box.


def filled_by_pypdf(pdf, values):
    writer = PdfWriter(clone_from=BytesIO(pdf))
    assert values.keys() <= writer.get_fields().keys()
    typed = {name: "/Yes" if value is True else value for name, value in values.items()}
    writer.update_page_form_field_values(None, typed)
    return _saved(writer.write)


def filled_by_pdfium(pdf, values, flatten=False):
    """Click each field and type in it, as a user of Chrome or Edge would."""
    widgets = {
        str(widget["/T"]): (number, [float(each) for each in widget["/Rect"]])
        for number, page in enumerate(PdfWriter(clone_from=BytesIO(pdf)).pages)
        for widget in (each.get_object() for each in page.annotations or ())
    }
    with pypdfium2.PdfDocument(pdf) as document:
        document.init_forms()
        form, pages = document.formenv, list(document)
        for name, value in values.items():
            number, (left, bottom, right, top) = widgets[name]
            for action in (raw.FORM_OnMouseMove, raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                action(form, pages[number], 0, (left + right) / 2, (bottom + top) / 2)
            if value is not True:
                text = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le"))
                raw.FORM_ReplaceSelection(
                    form, pages[number], ctypes.cast(text, raw.FPDF_WIDESTRING)
                )
            raw.FORM_ForceToKillFocus(form)
        for page in pages if flatten else ():
            page.flatten()
        return _saved(document.save)


def _saved(write):
    file = BytesIO()
    write(file)
    return file.getvalue()
