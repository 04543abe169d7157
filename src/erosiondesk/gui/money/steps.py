"""The form that records each kind of ledger entry, for menus and main buttons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.money import account_forms, refund_forms, surety_forms, work_forms
from erosiondesk.gui.money.charge_form import ChargeForm
from erosiondesk.gui.money.payment_form import PaymentForm
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import refunds, sureties

Step = Callable[[QWidget, Desk, Case], object]


def _with_case_sureties(form: Callable[[QWidget, Desk, surety_forms.Holdings], None]) -> Step:
    return lambda parent, desk, case: form(parent, desk, sureties.of_case(desk, case))


def _with_case_refunds(form: Callable[[QWidget, Desk, list[refunds.CaseRefund]], None]) -> Step:
    return lambda parent, desk, case: form(parent, desk, refunds.of_case(case))


STEPS: dict[type[ev.Event], Step] = {
    ev.FeeCharged: lambda *args: ChargeForm(*args).start(),
    ev.FeePaid: lambda *args: PaymentForm(*args).start(),
    ev.CreditUsed: account_forms.use_credit,
    ev.FeeWaived: partial(account_forms.forgive, ev.FeeWaived),
    ev.WrittenOff: partial(account_forms.forgive, ev.WrittenOff),
    ev.RefundRequested: refund_forms.request,
    ev.RefundApproved: _with_case_refunds(refund_forms.approve),
    ev.Refunded: _with_case_refunds(refund_forms.pay),
    ev.Payment: lambda *args: PaymentForm(*args).start(),
    ev.WorkWrittenOff: work_forms.write_off,
    ev.WorkRefunded: refund_forms.request,
    ev.TaxRollCorrected: work_forms.correct_roll,
    ev.SuretyPosted: surety_forms.post,
    ev.SuretyShared: _with_case_sureties(surety_forms.share),
    ev.SuretyRenewed: _with_case_sureties(surety_forms.renew),
    ev.SuretyReleased: _with_case_sureties(surety_forms.release),
    ev.SuretyDemanded: _with_case_sureties(surety_forms.demand),
    ev.SuretyDraw: _with_case_sureties(surety_forms.draw),
}
