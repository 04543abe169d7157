"""PDFium is not thread-safe, so calls to it must never overlap."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from erosiondesk.bundled import RESOURCES
from erosiondesk.gui.printing.page_images import PageImages, thumbnail

PLAN = (RESOURCES / "demo" / "site-plan.pdf").read_bytes()


def test_two_threads_are_never_inside_pdfium_at_once(qapp):
    """Thumbnails are made on a job's thread while the window's thread redraws the plan."""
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
        return PageImages(PLAN, ".pdf").draw(0, 300).width()

    with ThreadPoolExecutor(2) as threads:
        thumbnails = threads.submit(profiled, lambda: thumbnail(PLAN, ".pdf"))
        widths = threads.submit(profiled, draw_and_drop)
    assert all(thumbnails.result())
    assert widths.result() == [300] * 6
    assert (len(depths), overlaps) == (2, [])
