"""Drawing photos and scans."""

import struct
import sys
import zlib

import pytest
from PIL import Image, ImageOps

from erosiondesk.pages.base import Unreadable
from erosiondesk.pages.opening import open_pages, thumbnail
from tests.drawings import exif, picture, saved


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "RGBA"),
        ("PNG", "P"),
        ("GIF", "RGB"),
        ("BMP", "RGB"),
        ("WEBP", "RGB"),
        ("TIFF", "RGB"),
    ],
)
def test_every_kind_of_picture_is_drawn(kind, mode, tmp_path):
    path = tmp_path / f"Plan [rev 2] é.{kind.lower()}"
    Image.new("RGB", (400, 300), "red").convert(mode).save(path, kind)
    image = open_pages(path, path.suffix).draw_to_fit(0, 200, 200)
    assert image.size == (200, 150)
    assert image.getpixel((100, 75)) == pytest.approx((255, 0, 0), abs=50)


def test_what_is_transparent_is_drawn_on_white():
    clear = picture("PNG", mode="RGBA", color=(0, 0, 0, 0))
    assert open_pages(clear, ".png").draw(0, 1).getpixel((5, 5)) == (255, 255, 255)


def test_a_photo_that_was_stored_on_its_side_is_upright():
    pages = open_pages(picture(exif=exif(orientation=6)), ".jpg")
    assert pages.draw_to_fit(0, 400, 400).size == (300, 400)
    assert not pages.pages[0].is_true_size


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_part_of_a_turned_picture_is_that_part_of_it_upright(orientation, tmp_path):
    stored = Image.linear_gradient("L").resize((97, 194)).convert("RGB")
    stored.paste("red", (0, 0, 30, 60))
    stored.save(tmp_path / "turned.png", exif=exif(orientation=orientation))
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "turned.png"))
    part = (5, 10, 60, 80)
    drawn = open_pages(tmp_path / "turned.png", ".png").draw(0, 97 / 72, part)
    assert drawn.tobytes() == upright.crop(part).tobytes()


def test_a_tiff_has_all_of_its_pages_each_at_its_own_size():
    others = [Image.new("L", (600, 300), 128), Image.new("L", (300, 900), 0)]
    tiff = picture(
        "TIFF", (300, 300), 255, "L", save_all=True, append_images=others, dpi=(300, 300)
    )
    pages = open_pages(tiff, ".tif")
    assert [(page.width, page.height) for page in pages.pages] == [(72, 72), (144, 72), (72, 216)]
    assert [pages.draw(n, 1).getpixel((9, 9))[0] for n in range(3)] == [255, 128, 0]


def test_a_24_by_36_scan_at_300_dpi_is_drawn_whole_and_in_part(tmp_path):
    scan = Image.new("1", (10_800, 7_200), 1)
    scan.paste(0, (9_000, 6_000, 9_300, 6_300))
    scan.save(tmp_path / "scan.tif", compression="group4", dpi=(300, 300))
    pages = open_pages(tmp_path / "scan.tif", ".tif")
    assert (pages.pages[0].width, pages.pages[0].height) == (36 * 72, 24 * 72)
    part = pages.draw(0, 300 / 72, (8_900, 5_900, 9_100, 6_100))
    assert [part.getpixel((n, n))[0] for n in (95, 105)] == [255, 0]


def png_that_claims(width, height, interlaced=0):
    small = picture("PNG")
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, interlaced)
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize(
    ("data", "suffix", "reason"),
    [
        (picture(size=(2000, 2000))[:2000], ".jpg", "is damaged"),
        (b"Not a picture", ".png", "is damaged"),
        (b"BM not a bitmap", ".bmp", "is damaged"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', ".png", "is damaged"),
        (png_that_claims(60_000, 60_000), ".png", "too large.*60,000 × 60,000"),
        (png_that_claims(10_800, 7_200, interlaced=1), ".png", "too large"),
        (b"\0\0\0\x18ftypheic", ".heic", "is a HEIC photo"),
        (b"\0\0\0\x18ftypmp42", ".mp4", "is a video"),
    ],
    ids=["cut short", "text", "bitmap", "svg", "enormous", "interlaced", "heic", "video"],
)
def test_a_picture_that_cannot_be_shown_says_why(data, suffix, reason, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(Unreadable, match=reason):
        thumbnail(saved(tmp_path / "file", data), suffix)
