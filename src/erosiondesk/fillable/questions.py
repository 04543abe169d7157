"""What each form asks, by the name of its PDF field.

Forms stay on websites and in trucks for years, so a name here is never changed or reused.
"""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.applicability import facts_in_use
from erosiondesk.law.site import Site
from erosiondesk.office.core.records import ROLES, CaseDetails, Party
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money import schedules

Questions = dict[str, FieldSpec]
APPLICATION, PERMITTEE, FIELD_SHEET = "application", "permittee", "field_sheet"
TITLES = {
    APPLICATION: "Application for an erosion control permit",
    PERMITTEE: "Permittee's notices and inspection log",
    FIELD_SHEET: "Inspection field sheet",
}
#: The hidden field that says which form it is, of which village and case.
IDENTITY = "erosiondesk"
#: The applicant's own check boxes start with this, and are not read back.
CHECKLIST = "checklist_"
#: Between a choice's name and one of its values, in the name of that value's check box.
CHOSEN = "--"
BMP_ROWS, LOG_ROWS, FINDING_ROWS = 3, 9, 40
LOG_COLUMNS = ("on", "at", "inspector", "phase", "repairs")
#: The facts that only the village can state.
_NOT_THE_APPLICANTS = ("village_finding", "county_or_state")
_SITE, _PARTY, _DETAILS = specs_of(Site), specs_of(Party), specs_of(CaseDetails)
_DATE = FieldSpec("Date", FieldType.DATE)

PEOPLE: Questions = {
    "applicant": FieldSpec(ROLES["applicant"]),
    "mailing_address": _PARTY["address"],
    "phone": _PARTY["phone"],
    "email": _PARTY["email"],
    "owner": FieldSpec("Owner of the land"),
    "owner_address": FieldSpec("Owner's mailing address"),
    **{role: FieldSpec(ROLES[role]) for role in ("contractor", "consultant", "maintenance")},
}
PLACE: Questions = {
    "address": _DETAILS["address"],
    "parcel": FieldSpec("Parcel numbers", hint="Separate several with commas"),
    "name": _DETAILS["name"],
    "description": _DETAILS["description"],
    "area": _SITE["disturbed_sq_ft"],
}
SIGNATURE: Questions = {
    "signed_by": FieldSpec("Signed by"),
    "signed_on": replace(_DATE, label="Signed on"),
}


def site_facts(settings: Settings) -> Questions:
    """The facts that this office's rules and fees depend on."""
    names = set(facts_in_use(settings.pack, schedules.facts_used(settings)))
    names -= {*_NOT_THE_APPLICANTS, "disturbed_sq_ft", "site_type"}
    specs = facts.site_specs(settings.pack).items()
    asked = {name: replace(spec, is_open=False) for name, spec in specs if name in names}
    if types := schedules.site_types(settings):
        choices = {name: name for name in (*types, "Any other")}
        asked["site_type"] = replace(
            _SITE["site_type"], field_type=FieldType.CHOICE, choices=choices
        )
    return asked


def rows(columns: Mapping[str, FieldSpec], count: int) -> Questions:
    return {f"{name}_{row}": spec for row in range(count) for name, spec in columns.items()}


START: Questions = {
    "started_on": replace(_DATE, label="Work started on"),
    "started_at": FieldSpec("Time that it started", FieldType.TIME),
}
BMP: Questions = {
    "bmp": specs_of(ev.BmpInstalled)["practice"],
    "installed": replace(_DATE, label="Installed on"),
}
LOG: Questions = {name: specs_of(ev.SelfInspection)[name] for name in LOG_COLUMNS} | {"on": _DATE}
VISIT: Questions = {
    name: replace(spec, required=False)
    for name, spec in specs_of(ev.VillageInspection).items()
    if spec.field_type not in (FieldType.LIST, FieldType.EVENTS)
}
FINDING: Questions = {
    "bmp": FieldSpec("BMP"),
    "result": FieldSpec("Found", FieldType.CHOICE, choices=ev.RESULTS),
    "note": FieldSpec("What you saw"),
}


def of_form(form: str, settings: Settings) -> Questions:
    """Everything that any version of that form may have asked."""
    if form == APPLICATION:
        built_in = {name: spec for name, spec in _SITE.items() if name != "disturbed_sq_ft"}
        own = {x.id: x.spec for x in facts.own_facts(settings.pack, retired_too=True)}
        return PEOPLE | PLACE | built_in | own | site_facts(settings) | SIGNATURE
    if form == PERMITTEE:
        return START | rows(BMP, BMP_ROWS) | rows(LOG, LOG_ROWS)
    return VISIT | rows(FINDING, FINDING_ROWS)


def check_box_name(question: str, value: str) -> str:
    """A PDF field's name cannot have a period, and a link cannot have a space."""
    return question + CHOSEN + re.sub(r"[^A-Za-z0-9_]", lambda x: f"-{ord(x[0]):x}-", value)
