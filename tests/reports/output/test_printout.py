"""Laying out a PDF."""

from concurrent.futures import ThreadPoolExecutor

from erosiondesk import collector
from erosiondesk.reports.output import printout
from tests.letters import text_of


def test_two_threads_can_lay_out_at_once(desk):
    def page(number):
        parts = [printout.Text(f"Letter {number}.")] * 40
        return printout.pdf(desk.settings, printout.Printout("A title", parts))

    with collector.paused(), ThreadPoolExecutor(4) as pool:
        pdfs = list(pool.map(page, range(12)))
    assert all(f"Letter {number}." in text_of(pdf) for number, pdf in enumerate(pdfs))
