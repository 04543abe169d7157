"""A site's practices (BMPs): planned, installed, notified, found amiss, removed."""

from collections.abc import Iterable, Mapping
from datetime import date

from msgspec import Struct

from erosiondesk.law import events as ev

USUAL_BMPS = ("Silt fence", "Tracking pad", "Inlet protection")


class Bmp(Struct):
    name: str
    installed: date | None = None
    notified: date | None = None
    removed: date | None = None
    open_finding: ev.Finding | None = None


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def findings_after(event: ev.Event, before: Mapping[str, ev.Finding]) -> dict[str, ev.Finding]:
    """A finding stays open until a visit finds that practice in order, or it is removed."""
    findings = dict(before)
    if isinstance(event, ev.VillageInspection):
        findings |= {_key(finding.practice): finding for finding in event.findings}
    if isinstance(event, ev.BmpRemoved):
        findings.pop(_key(event.practice), None)
    return {key: finding for key, finding in findings.items() if finding.result != "good"}


def bmps_of(events: Iterable[ev.Event]) -> list[Bmp]:
    """Those with an open finding first, and those removed last."""
    found: dict[str, Bmp] = {}
    amiss: dict[str, ev.Finding] = {}

    def named(name: str) -> Bmp:
        return found.setdefault(_key(name), Bmp(name.strip() or "Not named"))

    for event in sorted(events, key=ev.chronological):
        amiss = findings_after(event, amiss)
        match event:
            case ev.PracticesPlanned():
                for name in filter(str.strip, event.practices.splitlines()):
                    named(name)
            case ev.BmpInstalled():
                practice = named(event.practice)
                practice.installed, practice.notified, practice.removed = event.on, None, None
            case ev.BmpNoticeReceived():
                for practice in (each for each in found.values() if each.installed):
                    practice.notified = practice.notified or event.on
            case ev.BmpRemoved():
                named(event.practice).removed = event.on
            case ev.ControlsRemoved():
                for practice in (each for each in found.values() if each.installed):
                    practice.removed = practice.removed or event.on
            case ev.VillageInspection():
                for finding in event.findings:
                    named(finding.practice)
    for key, finding in amiss.items():
        found[key].open_finding = finding
    return sorted(found.values(), key=lambda each: (not each.open_finding, bool(each.removed)))
