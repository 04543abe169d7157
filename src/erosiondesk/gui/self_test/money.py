"""The part of the self-test that shows the treasurer's forms and paper."""

from collections.abc import Callable
from functools import partial

from erosiondesk.gui.money import receipt_forms, refund_forms
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.self_test.visiting import Views, dialog_of
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.treasury.deposits_tab import DepositForm, show_slip
from erosiondesk.gui.treasury.layout_forms import ExportForm, LayoutForm
from erosiondesk.office.money import refunds
from erosiondesk.office.treasury import deposits, months
from erosiondesk.reports.treasury import layouts
from erosiondesk.reports.treasury.reconciliation import reconciliation_pdf


def treasury(window: Window) -> Views:
    desk = window.desk
    found = refunds.of_office(desk, desk.today)
    month = months.all_months(desk)[1]
    reconciled = reconciliation_pdf(desk.settings, months.reconcile(desk, month))
    starts: dict[str, Callable[[], object]] = {
        **{
            text: partial(form, window, desk, found[0].case, None)
            for text, form in receipt_forms.FORMS.items()
        },
        "approve-refunds": partial(refund_forms.approve, window, desk, found),
        "pay-refund": partial(refund_forms.pay, window, desk, found),
        "voucher": partial(refund_forms.show_voucher, window, desk, found[0]),
        "deposit": lambda: DepositForm(window, desk).start(),
        "slip": partial(show_slip, window, desk, deposits.made(desk)[0]),
        "reconciliation": lambda: PdfDialog(window, "Reconciliation", reconciled).open(),
        "journal": lambda: ExportForm(
            window, desk, layouts.JOURNAL, month.first, month.last
        ).start(),
        "layout": lambda: LayoutForm(window, desk, layouts.JOURNAL).start(),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
