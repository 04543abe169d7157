"""What an event's fields say, as sentences for a timeline."""

from collections.abc import Iterator
from textwrap import shorten

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law import own_values
from erosiondesk.law.events.references import MISSING, reference_of
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core.records import Case

#: How many characters of a filed message are given.
_OF_AN_EMAIL = 400
_AS_IT_IS = "{}"
#: The sentence for a field, by its kind and name, or else by its name alone. A choice goes in as
#: `{choice}`, in lower case. Any other field follows its label, which suits the user's own words.
_SENTENCES = {
    **dict.fromkeys(("how", "ground", "text", "practice", "findings"), _AS_IT_IS),
    **dict.fromkeys(("about", "area", "pile", "phase", "facts", "work", "changes"), _AS_IT_IS),
    "served": _AS_IT_IS,
    "to": "Addressed to {}",
    "also_to": "Also addressed to {}",
    "notice_served.to": "The recipient is {}",
    "citation.to": "The defendant is {}",
    "defendant": "The defendant is {}",
    "tracking": "The tracking number is {}",
    "comply_by": "They must comply by {}",
    "pay_by": "It is payable by {}",
    "missing": "It still lacks {}",
    "amount": "The amount is {}",
    "village_work.amount": "It cost {}",
    "citation.amount": "It asks for {}",
    "expires_on": "It runs through {}",
    "authorization_ends": "The building permit ends {}",
    "plan_title": "The plan is “{}”",
    "plan_dated": "The plan is dated {}",
    "building_permit": "The building permit is {}",
    "extension_requested.days": "They asked for {} days",
    "permit_extended.days": "It adds {} days",
    "new_owner": "The new owner is {}",
    "new_permittee": "The new permittee is {}",
    "visit": "{} visit",
    "inspector": "Inspected by {}",
    "weather": "The weather was {choice}",
    "met_with": "Met with {}",
    "site_seen": "The inspector saw {choice}",
    "cover_percent": "Perennial cover is {}%",
    "inches": "{} inches fell",
    "complainant": "Reported by {}",
    "contact": "They can be reached at {}",
    "provision": _AS_IT_IS,
    "responsible": "{} is responsible",
    "violation.through": "It lasted through {}",
    "visits": "Seen on the visits of {}",
    "convicted_on": "They were last convicted on {}",
    "notice": "It concerns {choice}",
    "against": "It concerns {choice}",
    "purpose": "The attorney is to seek {choice}",
    "court_case": "The court case is {}",
    "entry_refused.by": "Refused by {}",
    "by": "Decided by {}",
    "judge": "Issued by {}",
    "number": "Its number is {}",
    "first": "The first day cited is {}",
    "citation.through": "The last day cited is {}",
    "court_date": "The court date is {}",
    "forfeiture": "The forfeiture is {}",
    "costs": "Costs are {}",
    "surcharges": "Surcharges are {}",
    "done_by": "Done by {}",
    "appellant": "Filed by {}",
    "hearing_on": "The hearing is on {}",
    "hearing_at": "It starts at {}",
    "place": "The place is {}",
    "outcome": _AS_IT_IS,
    "reviewer": "It goes to the {choice}",
    "sender": "From {}",
    "subject": "The subject is “{}”",
    "imported.applied": "Applied for on {}",
    "imported.issued": "Issued on {}",
    "imported.expires": "It expires on {}",
    "imported.fee": "The fee was {}",
    "status": "Its status is {choice}",
}
#: For a question that is answered yes or no: the sentence for each.
_ANSWERS = {
    "sediment_left": ("Sediment left the site", "No sediment left the site"),
    "plan_on_site": ("The plan was on site", "The plan was not on site"),
    "log_on_site": ("The log was on site", "The log was not on site"),
    "answer": ("A permit is needed", "No permit is needed"),
}


def paragraph(*sentences: str) -> str:
    return " ".join(formatting.sentence(text) for text in sentences if text)


def said_of(event: ev.Event, case: Case) -> Iterator[str]:
    if event.at:
        yield f"At {formatting.clock_time(event.at)}"
    reference = reference_of(type(event))
    specs = ev.own_specs(type(event))
    for name, spec in sorted(specs.items(), key=lambda pair: pair[0] in ("served", "tracking")):
        if spec.field_type is FieldType.EVENTS and event.concerns:
            subjects = (_named(case.by_order.get(order), case.rules) for order in event.concerns)
            yield f"It concerns {formatting.listed(subjects)}"
        elif not (reference and event.concerns and name == reference.replaces):
            yield _sentence(event, name, spec, case.rules)
    yield from (f"{label}: {text}" for label, text in own_values.in_words(event.own).items())
    yield f"To the recipient: {event.message}" if event.message else ""
    yield event.remarks


def _sentence(event: ev.Event, name: str, spec: FieldSpec, rules: Rules) -> str:
    value = getattr(event, name)
    if spec.field_type is FieldType.FLAG:
        if isinstance(event, ev.Rain) and name == "runoff":
            return "" if value else "It caused no runoff"
        return spec.label if value else ""
    if isinstance(event, ev.Email) and event.original and name == "text":
        return shorten(value[: 2 * _OF_AN_EMAIL], _OF_AN_EMAIL, placeholder=" …")
    if name in _ANSWERS and value in ("yes", "no"):
        return _ANSWERS[name][value == "no"]
    if spec.field_type is FieldType.EVENTS or not (text := spec.format(value)):
        return ""
    text = rules.provision_name(text) if name == "provision" else text
    sentence = _SENTENCES.get(f"{event.kind}.{name}") or _SENTENCES.get(name)
    if sentence:
        return sentence.format(text, choice=formatting.lower_first(text))
    return f"{spec.label}: {text}"


def _named(event: ev.Event | None, rules: Rules) -> str:
    if not event:
        return formatting.lower_first(MISSING)
    tags = list(event.tags)
    if isinstance(event, ev.Violation):
        provision = rules.provision(event.provision)
        tags[0] = provision.title if provision else event.provision
    is_a_thing = isinstance(event, ev.Notice | ev.Violation | ev.CourtOrder | ev.Rain)
    what = f"the {formatting.lower_first(event.label)}" if is_a_thing else f"“{event.label}”"
    about = ", ".join(filter(None, tags))
    return f"{what} of {formatting.short_date(event.on)}" + f" ({about})" * bool(about)
