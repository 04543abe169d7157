"""Validation of an event's own fields. Unlike a gate, it cannot be overridden with a reason."""

from collections.abc import Iterable, Iterator

from erosiondesk import formatting
from erosiondesk.fields import specs_of, validate
from erosiondesk.law import events as ev
from erosiondesk.law.own_values import OwnValue
from erosiondesk.problems import Problem


def validate_event(event: ev.Event) -> Iterator[Problem]:
    yield from validate(event)
    yield from own_problems(event.own)
    for name, spec in specs_of(type(event)).items():
        is_later = spec.upcoming or (name == "through" and isinstance(event, ev.Violation))
        if is_later and (day := getattr(event, name)) and day < event.on:
            yield Problem(
                f"“{spec.label}” cannot be before {formatting.full_date(event.on)}.", name
            )
    if isinstance(event, ev.Citation):
        if event.through and event.through > event.on:
            yield Problem("A citation cannot cover a day that is after its own date.", "through")
        if event.first and event.first > (event.through or event.on):
            yield Problem("The first day cited cannot be after the last.", "first")
    if isinstance(event, ev.VillageInspection) and event.saw_nothing and event.findings:
        yield Problem("If none of the site was seen, there can be no findings.", "site_seen")
    if isinstance(event, ev.NoticeServed) and not (event.notice or event.concerns):
        yield Problem("Say which notice was served.", "notice")
    if isinstance(event, ev.AppealDecided) and event.sets_aside:
        clears_one = event.outcome == "modified" and event.cleared
        if not (event.is_reversal or clears_one):
            text = "That takes a reversal, or a modification that names the party who is cleared."
            yield Problem(text, "sets_aside")
    if isinstance(event, ev.AppealDecided) and event.cleared and not event.sets_aside:
        yield Problem("Name a party only if the board found no violation.", "cleared")
    if isinstance(event, ev.Transferred):
        if not (event.new_owner.strip() or event.new_permittee.strip()):
            yield Problem("Enter the new owner, the new permittee or both.", "new_owner")
        if event.permit_stays and event.new_permittee.strip():
            yield Problem("If the permit stays, leave the new permittee blank.", "new_permittee")
    if isinstance(event, ev.SiteChanged):
        if not event.facts:
            yield Problem("Change at least one fact.", "facts")
        for fact in event.facts:
            yield from validate(fact.site)
            yield from own_problems(fact.site.own)


def own_problems(values: Iterable[OwnValue]) -> Iterator[Problem]:
    return filter(None, (each.spec.problem(each.id, each.value) for each in values))
