"""Work on site, and the state of the ground."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from msgspec import Struct

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import Event, Orders, concerning

VISITS = {
    "routine": "Routine",
    "rain": "After rain",
    "complaint": "Complaint",
    "follow_up": "Follow-up",
    "final": "Final",
}
RESULTS = {"good": "In order", "deficient": "Needs repair", "missing": "Not in place"}
VIEWS = {"all": "All of it", "part": "Only part", "none": "None of it"}
_YES_OR_NO = {"yes": "Yes", "no": "No"}
TIMINGS = {"after": "After the rain", "before": "Before the rain"}

Pile = Annotated[str, FieldSpec("Which stockpile", hint="If there is more than one")]


def _observed(label: str, choices: dict[str, str] = _YES_OR_NO) -> FieldSpec:
    return FieldSpec(label, FieldType.CHOICE, "Not recorded", choices=choices)


class SiteWork(Event, frozen=True):
    topic = "Work on site"


class WorkStarted(SiteWork, frozen=True, kw_only=True):
    kind = "work_started"
    label = "Work started"
    action = "Record the start of work"
    timed = True


class StartNoticeReceived(SiteWork, frozen=True, kw_only=True):
    kind = "start_notice_received"
    label = "Start-of-work notice received"
    action = "Receive the start-of-work notice"
    timed = True


class PracticesPlanned(SiteWork, frozen=True, kw_only=True):
    kind = "practices_planned"
    label = "BMPs listed from the plan"
    action = "List the planned BMPs"
    practices: Annotated[str, FieldSpec("BMPs", FieldType.LONG_TEXT, "One per line", required=True)]


class BmpInstalled(SiteWork, frozen=True, kw_only=True):
    kind = "bmp_installed"
    label = "BMP installed"
    action = "Record an installed BMP"
    practice: Annotated[str, FieldSpec("BMP", hint="Silt fence, tracking pad…")] = ""


class BmpNoticeReceived(SiteWork, frozen=True, kw_only=True):
    kind = "bmp_notice_received"
    label = "BMP notice received"
    action = "Receive the BMP notice"


class BmpRemoved(SiteWork, frozen=True, kw_only=True):
    kind = "bmp_removed"
    label = "BMP removed"
    action = "Record a removed BMP"
    practice: Annotated[str, FieldSpec("BMP", FieldType.TEXT, required=True)]


class Finding(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a village inspection found about one BMP."""

    practice: str
    result: Literal["good", "deficient", "missing"]
    note: str = ""

    @property
    def is_deficient(self) -> bool:
        return self.result != "good"

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.practice}: {RESULTS[self.result].lower()}{note}"


class VillageInspection(SiteWork, frozen=True, kw_only=True):
    kind = "village_inspection"
    label = "Village inspection"
    action = "Write up a visit"
    timed = True
    visit: Annotated[str, FieldSpec("Kind", FieldType.CHOICE, required=True, choices=VISITS)] = (
        "routine"
    )
    phase: Annotated[str, FieldSpec("Phase of work")] = ""
    inspector: Annotated[str, FieldSpec("Inspector")] = ""
    weather: Annotated[str, FieldSpec("Weather")] = ""
    met_with: Annotated[str, FieldSpec("Met with")] = ""
    site_seen: Annotated[str, _observed("Site seen", VIEWS)] = ""
    sediment_left: Annotated[str, _observed("Sediment left the site")] = ""
    plan_on_site: Annotated[str, _observed("Plan on site")] = ""
    log_on_site: Annotated[str, _observed("Log on site")] = ""
    findings: Annotated[tuple[Finding, ...], FieldSpec("Findings", FieldType.LIST)] = ()
    comply_by: Annotated[
        date | None,
        FieldSpec("Comply by", FieldType.DATE, "If anything is deficient", upcoming=True),
    ] = None
    concerns: Annotated[
        Orders, concerning("Violations seen", "violation", default="none", replaces="violations")
    ] = ()
    #: Provisions that the visit found violated, by whichever party.
    violations: Annotated[tuple[str, ...], FieldSpec("Provisions violated", FieldType.LIST)] = ()

    @property
    def saw_nothing(self) -> bool:
        """If so, it meets no deadline for a visit and clears no deficiency."""
        return self.site_seen == "none"

    @property
    def lapses(self) -> list[str]:
        """What it found wrong, other than with a BMP."""
        found = {
            "Sediment left the site": self.sediment_left == "yes",
            "The plan was not on the site": self.plan_on_site == "no",
            "The inspection log was not on the site": self.log_on_site == "no",
        }
        return [text for text, is_so in found.items() if is_so]


class SelfInspection(SiteWork, frozen=True, kw_only=True):
    kind = "self_inspection"
    label = "Permittee's inspection logged"
    action = "Log their inspection"
    timed = True
    inspector: Annotated[str, FieldSpec("Inspected by")] = ""
    phase: Annotated[str, FieldSpec("Phase of work")] = ""
    repairs: Annotated[str, FieldSpec("Repairs")] = ""


class FinalStabilization(SiteWork, frozen=True, kw_only=True):
    kind = "final_stabilization"
    label = "Site finally stabilized"
    action = "Record final stabilization"
    cover_percent: Annotated[
        Decimal | None, FieldSpec("Percent perennial cover", FieldType.NUMBER, maximum=100)
    ] = None
    equivalent: Annotated[bool, FieldSpec("Equivalent permanent measures", FieldType.FLAG)] = False
    work_done: Annotated[bool, FieldSpec("All work is done", FieldType.FLAG)] = True


class ControlsRemoved(SiteWork, frozen=True, kw_only=True):
    kind = "controls_removed"
    label = "Temporary controls removed"
    action = "Record controls removed"


class SiteCondition(Event, frozen=True):
    topic = "Site conditions"


class Rain(SiteCondition, frozen=True, kw_only=True):
    """A rainfall. An office enters it once for the village, and it joins each site's timeline."""

    kind = "rain"
    label = "Rain"
    timed = True
    inches: Annotated[Decimal, FieldSpec("Inches", FieldType.NUMBER, required=True, maximum=30)]
    runoff: Annotated[bool, FieldSpec("It caused runoff", FieldType.FLAG)] = True
    is_gauge_total: Annotated[bool, FieldSpec("A gauge's 24-hour total", FieldType.FLAG)] = False

    @property
    def was_read_in_the_morning(self) -> bool:
        """If so, most of it fell on the day before its date."""
        return self.is_gauge_total and self.at is not None and self.at.hour < 12


class InspectionTiming(SiteCondition, frozen=True, kw_only=True):
    """Whether an inspection on the day before a morning's gauge reading came after the rain."""

    kind = "inspection_timing"
    label = "Timing of their inspection"
    action = "Say if their inspection followed the rain"
    concerns: Annotated[Orders, concerning("The rain", Rain.kind)] = ()
    came: Annotated[
        str, FieldSpec("The inspection came", FieldType.CHOICE, required=True, choices=TIMINGS)
    ]


class NoRunoff(SiteCondition, frozen=True, kw_only=True):
    kind = "no_runoff"
    label = "The rain did not run off this site"
    action = "Record that rain did not run off"
    concerns: Annotated[Orders, concerning("The rain", Rain.kind, default="latest")] = ()


class SiteInactive(SiteCondition, frozen=True, kw_only=True):
    kind = "site_inactive"
    label = "Site marked inactive"
    action = "Mark the site inactive"


class WorkResumed(SiteCondition, frozen=True, kw_only=True):
    kind = "work_resumed"
    label = "Work resumed"
    action = "Record that work resumed"


class GroundIdle(SiteCondition, frozen=True, kw_only=True):
    kind = "ground_idle"
    label = "Bare ground left idle"
    action = "Record idle ground"
    area: Annotated[str, FieldSpec("Which area", hint="If there is more than one")] = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.area or self.remarks[:40],)


WhichAreas = Annotated[Orders, concerning("The idle areas", GroundIdle.kind)]


class GroundStabilized(SiteCondition, frozen=True, kw_only=True):
    kind = "ground_stabilized"
    label = "Idle ground stabilized"
    action = "Record idle ground stabilized"
    concerns: WhichAreas = ()


class VarianceGranted(SiteCondition, frozen=True, kw_only=True):
    kind = "variance_granted"
    label = "Village Board variance for idle ground"
    action = "Record the board's variance"
    concerns: WhichAreas = ()
    cause: Annotated[
        str, FieldSpec("Cause", hint="Extended rain, or a delay beyond their control")
    ] = ""


class StockpilePlaced(SiteCondition, frozen=True, kw_only=True):
    kind = "stockpile_placed"
    label = "Stockpile placed"
    action = "Record a stockpile"
    pile: Pile = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.pile or self.remarks[:40],)


WhichPiles = Annotated[Orders, concerning("The stockpiles", StockpilePlaced.kind, replaces="pile")]


class StockpileStabilized(SiteCondition, frozen=True, kw_only=True):
    kind = "stockpile_stabilized"
    label = "Stockpile stabilized"
    action = "Record a stockpile stabilized"
    concerns: WhichPiles = ()
    pile: Pile = ""


class StockpileRemoved(SiteCondition, frozen=True, kw_only=True):
    kind = "stockpile_removed"
    label = "Stockpile removed"
    action = "Record a stockpile removed"
    concerns: WhichPiles = ()
    pile: Pile = ""


class SedimentFound(SiteCondition, frozen=True, kw_only=True):
    kind = "sediment_found"
    label = "Sediment found off the site"
    action = "Record sediment off the site"
    storm: Annotated[bool, FieldSpec("A storm carried it there", FieldType.FLAG)] = False


class SedimentCleaned(SiteCondition, frozen=True, kw_only=True):
    kind = "sediment_cleaned"
    label = "Sediment cleaned up"
    action = "Record the cleanup"
    concerns: Annotated[Orders, concerning("The sediment", SedimentFound.kind)] = ()
