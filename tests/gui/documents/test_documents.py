"""A case's Documents tab."""

import struct

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QDesktopServices, QImage

from erosiondesk.office.documents import documents
from tests.offices import apply


def test_a_dropped_photo_is_rotated_upright_captioned_and_opened(
    clerk, desk, tmp_path, monkeypatch
):
    wide = QImage(400, 200, QImage.Format.Format_RGB32)
    jpeg = QBuffer()
    wide.fill(0)
    wide.save(jpeg, "JPEG")
    rotate_right_exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    data = bytes(jpeg.data().data())
    path = tmp_path / "phone.jpg"
    path.write_bytes(
        data[:2]
        + b"\xff\xe1"
        + struct.pack(">H", len(rotate_right_exif) + 2)
        + rotate_right_exif
        + data[2:]
    )
    case_id = apply(desk)
    clerk.open_office(desk, case_id)
    opened = []
    clerk.drop(path)
    small = QImage.fromData(documents.of_case(desk, case_id)[0].thumbnail)
    assert small.height() == 2 * small.width()
    clerk.press("More", "Caption…")
    clerk.submit({"Caption": "North fence"})
    assert clerk.field("Documents").item(0).text() == "North fence"
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    clerk.press("Open")
    assert opened[0].toLocalFile().endswith("phone.jpg")
