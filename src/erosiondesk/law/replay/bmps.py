"""A site's BMPs: planned, installed, reported, found deficient, removed."""

from collections.abc import Iterable, Mapping
from datetime import date

from msgspec import Struct

from erosiondesk.formatting import folded
from erosiondesk.law import events as ev

USUAL_BMPS = ("Silt fence", "Tracking pad", "Inlet protection")


class Bmp(Struct):
    """One best management practice on a site, such as a silt fence."""

    name: str
    installed: date | None = None
    notified: date | None = None
    removed: date | None = None
    open_finding: ev.Finding | None = None


def findings_after(event: ev.Event, before: Mapping[str, ev.Finding]) -> dict[str, ev.Finding]:
    """The open findings after an event. One stays open until its BMP is in order or removed."""
    findings = {} if isinstance(event, ev.ControlsRemoved) else dict(before)
    if isinstance(event, ev.VillageInspection):
        findings |= {folded(finding.practice): finding for finding in event.findings}
    if isinstance(event, ev.BmpRemoved):
        findings.pop(folded(event.practice), None)
    return {key: finding for key, finding in findings.items() if finding.is_deficient}


def overlooks_a_finding(visit: ev.Event, open_findings: Mapping[str, ev.Finding]) -> bool:
    """Whether a visit says nothing about one of the open findings."""
    findings = visit.findings if isinstance(visit, ev.VillageInspection) else ()
    return bool(open_findings.keys() - {folded(finding.practice) for finding in findings})


def bmps_of(events: Iterable[ev.Event]) -> list[Bmp]:
    """The BMPs of a site: those with an open finding first, and those removed last."""
    found: dict[str, Bmp] = {}
    open_findings: dict[str, ev.Finding] = {}

    def named(name: str) -> Bmp:
        return found.setdefault(folded(name), Bmp(name.strip() or "Not named"))

    for event in ev.in_order(events):
        if isinstance(event, ev.VillageInspection | ev.BmpRemoved | ev.ControlsRemoved):
            open_findings = findings_after(event, open_findings)
        match event:
            case ev.PracticesPlanned():
                for name in filter(str.strip, event.practices.splitlines()):
                    named(name)
            case ev.BmpInstalled():
                bmp = named(event.practice)
                bmp.installed = event.on
                bmp.notified = bmp.removed = None
            case ev.BmpNoticeReceived():
                for bmp in (each for each in found.values() if each.installed):
                    bmp.notified = bmp.notified or event.on
            case ev.BmpRemoved():
                named(event.practice).removed = event.on
            case ev.ControlsRemoved():
                for bmp in (each for each in found.values() if each.installed):
                    bmp.removed = bmp.removed or event.on
            case ev.VillageInspection():
                for finding in event.findings:
                    bmp = named(finding.practice)
                    if finding.result != "missing":
                        bmp.installed = bmp.installed or event.on
    for key, finding in open_findings.items():
        found[key].open_finding = finding
    return sorted(found.values(), key=lambda each: (not each.open_finding, bool(each.removed)))
