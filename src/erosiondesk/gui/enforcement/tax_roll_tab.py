"""The Tax roll tab of the Enforcement screen, and the form that certifies a batch."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.treasury.layout_forms import ExportForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import in_force
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.enforcement.tax_roll import TaxRollCharge
from erosiondesk.reports.enforcement import tax_roll_table
from erosiondesk.reports.treasury import layouts

_NO_UNPAID_BILLS = (
    "No village work was unpaid on that date. Fees and forfeitures never go on the tax roll."
)


class TaxRollTab(QWidget):
    """The tab that lists the bills unpaid as of a cutoff date, or a batch already certified."""

    help_topic = HelpTopic.TAX_ROLL

    batch: Choice
    cut_off: FieldSet
    advice: Banner
    table: ListTable
    total: ElidedLabel
    export_button: QPushButton
    county_button: QPushButton
    certify_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "tax_roll", TaxRollTab)
        self.batch.changed.connect(self.refresh)
        self.cut_off.changed.connect(self.refresh)
        self.export_button.clicked.connect(self.export)
        self.county_button.clicked.connect(self._export_for_county)
        self.certify_button.clicked.connect(self._certify)

    def set_desk(self, desk: Desk) -> None:
        self._desk = desk
        self.cut_off.add("on", FieldSpec("Unpaid as of", FieldType.DATE, "The usual cutoff"), desk)

    def refresh(self) -> None:
        desk = self._desk
        batches = [
            (day, f"Certified as of {formatting.short_date(day)}")
            for day in tax_roll.cut_offs(desk)
        ]
        self.batch.offer([(None, "Not yet certified"), *batches])
        certified: date | None = self.batch.value()
        self.cut_off.setHidden(bool(certified))
        self.certify_button.setHidden(bool(certified))
        self.county_button.setVisible(bool(certified))
        if certified:
            self._show_batch(certified)
        else:
            self._show_draft()

    def export(self) -> None:
        if cut_off := self.batch.value():
            files.export_table(
                self, f"Tax roll {cut_off}", lambda: tax_roll_table(self._desk, cut_off)
            )
        else:
            files.export_table(
                self, f"Unpaid bills {self._day}, not certified", self.table.as_shown()
            )

    def _export_for_county(self) -> None:
        cut_off = self.batch.value()
        ExportForm(self, self._desk, layouts.TAX_ROLL, cut_off, cut_off).start()

    def _show_batch(self, cut_off: date) -> None:
        batch = tax_roll.batch(self._desk, cut_off, cut_off)
        self.table.show_listing(batch, "")
        self.total.show_text(f"Certified: {formatting.dollars(batch.totals()['Amount'])}")
        self.advice.show_text("")

    def _show_draft(self) -> None:
        today = self._desk.today
        usual = tax_roll.usual_cut_off(self._desk)
        typed = self.cut_off.read()[0].get("on")
        self._day: date = typed or usual or today
        found = tax_roll.charges(self._desk, self._day)
        self._ready = [charge for charge in found if not charge.why_not]
        self.table.show_listing(tax_roll.draft(found), worded(_NO_UNPAID_BILLS))
        self.total.show_text(
            f"Past due on {formatting.short_date(self._day)}: {_count_and_total(self._ready)}"
        )
        self.certify_button.setEnabled(
            bool(self._ready and (typed or usual)) and self._day <= today
        )
        if not (typed or usual):
            self.advice.show_text(
                "The cutoff is not set. Type a date here, or enter the yearly one in Settings."
            )
        else:
            preview_note = f"The cutoff is {formatting.full_date(self._day)}. This is a preview."
            self.advice.show_text(preview_note if self._day > today else "", Tone.INFO)

    def _certify(self) -> None:
        day = self._day
        form = CertifyForm(self, self._desk, day, self._ready)
        form.accepted.connect(self.refresh)
        form.accepted.connect(lambda: self.batch.set_value(day))
        form.start()


class CertifyForm(FormDialog):
    """A form to review unpaid bills, choose the parcel for each, and certify them."""

    help_topic = HelpTopic.TAX_ROLL

    def __init__(
        self, parent: QWidget, desk: Desk, cut_off: date, charges: Sequence[TaxRollCharge]
    ) -> None:
        intro = (
            f"Interest stops at the cutoff, {formatting.full_date(cut_off)}, "
            "and the county collects."
        )
        super().__init__(parent, "Certify to the tax roll", intro, "Certify", width=720)
        self.desk = desk
        self._cut_off = cut_off
        self._charges = charges
        self.fields = self.add_fields()
        for charge in charges:
            case = charge.case
            parcels = case.details.parcels
            caption = formatting.dotted(
                case.details.number, charge.entry.owner, formatting.dollars(charge.entry.amount)
            )
            self.fields.add(
                f"take_{case.id}",
                FieldSpec(caption, FieldType.FLAG),
                note=" ".join(charge.warnings),
            )
            choices = dict(zip(parcels, parcels, strict=True))
            parcel = FieldSpec(
                f"Parcel for {case.details.number}",
                FieldType.CHOICE,
                "Choose the parcel",
                required=len(parcels) == 1,
                choices=choices,
            )
            self.fields.add(f"parcel_{case.id}", parcel, beside=True, captioned=False)
            self.fields.fill({f"take_{case.id}": not charge.warnings})
        ways = in_force(desk.rules.pack.collection, desk.today)
        methods = {way.summary: formatting.cited(way.summary, way.cite) for way in ways}
        self.fields.add(
            "way", FieldSpec("Collect them as", FieldType.CHOICE, required=True, choices=methods)
        )
        self.total = Banner()
        self.body.addWidget(self.total)
        self.body.addStretch()

    def follow_input(self) -> None:
        self.total.show_text(
            f"To certify: {_count_and_total([charge for charge, _ in self._chosen()])}", Tone.INFO
        )

    def save(self) -> None:
        tax_roll.certify(self.desk, self._cut_off, self._chosen(), self.fields.values()["way"])
        self.accept()

    def _chosen(self) -> list[tuple[TaxRollCharge, str]]:
        """The checked charges, each with the parcel chosen for it."""
        values = self.fields.read()[0]
        return [
            (c, values[f"parcel_{c.case.id}"]) for c in self._charges if values[f"take_{c.case.id}"]
        ]


def _count_and_total(charges: Sequence[TaxRollCharge]) -> str:
    total = sum((charge.entry.amount for charge in charges), ev.ZERO)
    return f"{formatting.counted(len(charges), 'bill')}, {formatting.dollars(total)}"
