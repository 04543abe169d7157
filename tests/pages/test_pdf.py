"""Drawing and searching PDFs."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import ImageChops, ImageStat

from erosiondesk import collector
from erosiondesk.bundled import RESOURCES
from erosiondesk.pages.base import Unreadable
from erosiondesk.pages.opening import open_pages, thumbnail
from erosiondesk.pages.overlay import Overlay
from tests.drawings import locked_pdf, pdf, square, words

PLAN = (RESOURCES / "demo" / "site-plan.pdf").read_bytes()


def test_two_threads_are_never_inside_pdfium_at_once():
    """Thumbnails are made on a job's thread while another thread draws the plan."""
    thumbnail(PLAN, ".pdf")  # loads the library
    depths = {}
    overlaps = []

    def record_depth(frame, event, argument):
        if "pypdfium2" not in frame.f_code.co_filename or event not in ("call", "return"):
            return
        thread = threading.get_ident()
        depths[thread] = depths.get(thread, 0) + (1 if event == "call" else -1)
        time.sleep(0)  # gives the other thread its turn
        if sum(map(bool, list(depths.values()))) > 1:
            overlaps.append(frame.f_code.co_name)

    def profiled(work):
        sys.setprofile(record_depth)
        try:
            return [work() for _ in range(6)]
        finally:
            sys.setprofile(None)

    def draw_and_drop():
        # The document is never closed, as when a screen is deleted.
        return open_pages(PLAN, ".pdf").draw_to_fit(0, 300, 300).width

    with collector.paused(), ThreadPoolExecutor(2) as threads:
        thumbnails = threads.submit(profiled, lambda: thumbnail(PLAN, ".pdf"))
        widths = threads.submit(profiled, draw_and_drop)
    assert all(thumbnails.result())
    assert widths.result() == [300] * 6
    assert (len(depths), overlaps) == (2, [])


def test_a_part_of_a_page_is_the_same_as_that_part_of_the_whole():
    pages = open_pages(PLAN, ".pdf")
    part = (300, 200, 812, 712)
    difference = ImageChops.difference(pages.draw(0, 1.37, part), pages.draw(0, 1.37).crop(part))
    assert max(ImageStat.Stat(difference).mean) < 0.05  # A pixel's shift would give about 5.


def test_what_was_typed_into_a_form_is_drawn():
    field = "<< /Subtype /Widget /FT /Tx /T (Name) /V (WWWWWW) /Rect [10 10 190 90] /F 4 >>"
    font = "/DA (/F 30 Tf 0 g) /DR << /Font << /F 3 0 R >> >>"
    form = f"/AcroForm << /Fields [4 0 R] /NeedAppearances true {font} >>"
    filled = pdf("", size=(200, 100), page="/Annots [4 0 R]", catalog=form, objects=[field])
    darkest, _ = open_pages(filled, ".pdf").draw(0, 1).convert("L").getextrema()
    assert darkest < 50


@pytest.mark.parametrize(
    ("page", "corner"),
    [
        ("", (500, 283)),
        ("/Rotate 90", (1728 - 300, 500)),
        ("/CropBox [100 0 2592 1628]", (400, 183)),
    ],
)
def test_text_is_found_where_it_is_drawn(page, corner):
    pages = open_pages(pdf(words("SILT FENCE", 500, 300), square(0, 0), page=page), ".pdf")
    [found] = pages.find(0, "silt fence")
    assert found[:2] == pytest.approx(corner, abs=3)
    assert (pages.find(0, "basin"), pages.find(1, "basin")) == ([], None)


HUGE = (
    "<< /Subtype /Image /Width 40000 /Height 40000 /BitsPerComponent 8 /ColorSpace /DeviceGray "
    "/Length 1 >>\nstream\n0\nendstream"
)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (PLAN[:300], "is damaged"),
        (b"Not a PDF", "is damaged"),
        (locked_pdf(), "is locked with a password"),
        (pdf("2592 0 0 1728 0 0 cm /I Do", objects=[HUGE]), "too large.*40,000 × 40,000 pixels"),
        (pdf(*[""] * 2001), "more than 2,000 pages"),
    ],
    ids=["cut short", "text", "locked", "huge scan", "many pages"],
)
def test_a_pdf_that_cannot_be_shown_says_why(data, reason):
    with pytest.raises(Unreadable, match=reason):
        thumbnail(data, ".pdf")


def test_an_overlay_shows_what_was_removed_in_red_and_what_was_added_in_blue():
    new = open_pages(pdf(square(0, 0) + square(400, 0)), ".pdf")
    half_size = square(0, 0, 50, 864) + square(100, 0, 50, 864)
    old = open_pages(pdf("", half_size, size=(1296, 864)), ".pdf")
    image = Overlay(new, old, 1).draw(0, 1, (0, 0, 700, 100))
    kept, removed, added, blank = (image.getpixel((x, 50)) for x in (50, 250, 450, 650))
    assert (removed, added, blank) == ((255, 0, 0), (0, 0, 255), (255, 255, 255))
    assert len(set(kept)) == 1
    assert kept < blank
