"""The warnings for a letter that cites no section, or another municipality's."""

import re
from collections.abc import Iterable, Iterator

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Rule, in_force
from erosiondesk.office.cases import reviews
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.objection import Fix, Objection


def objections(draft: Draft) -> Iterator[Objection]:
    said = " ".join([draft.text, *(draft.fields[each.name] for each in draft.kind.heading)])
    if draft.kind.enclosure:  # It may give the resolution that each fee was charged under.
        charges = (e for e in draft.context.case.ledger if isinstance(e, ev.FeeCharged))
        said = " ".join([said, *(each.calculation for each in charges)])
    foreign: dict[str, list[str]] = {}
    for cite, whose in draft.context.desk.settings.foreign_cites.items():
        if re.search(rf"{re.escape(cite)}(?![\w(])", said):
            foreign.setdefault(whose, []).append(cite)
    for whose, cites in foreign.items():
        text = f"It cites {formatting.first_few(cites)}, which came from the rules of {whose}."
        yield Objection(text, Fix.EDIT_CITATIONS, is_warning=True)
    shown = (name for name, value in draft.fields.items() if value)
    rules = (rule for name in shown for rule in _cited_in(name, draft) if rule)
    uncited = [
        rule.wording.rstrip(".") for rule in rules if rule.source == "ordinance" and not rule.cite
    ]
    if uncited:
        names = formatting.first_few([f"“{text}”" for text in dict.fromkeys(uncited)])
        yield Objection(f"It has no citation for {names}.", Fix.EDIT_CITATIONS, is_warning=True)


def _cited_in(field: str, draft: Draft) -> Iterable[Rule | None]:
    """The rules that a merge field would cite, if they had citations."""
    letter = draft.context
    rules, day = letter.case.rules, letter.event_date
    match field:
        case "authority":
            return [draft.kind.authority(letter)]
        case "permit_conditions":
            return rules.permit_conditions(letter.summary.issued or letter.on, letter.on)
        case "violations" | "all_violations" | "violations_seen":
            recorded = letter.violations or letter.enforcement.violations.values()
            return [rules.provision(each.violation.provision) for each in recorded]
        case "penalty":
            return [rules.forfeiture(letter.on)]
        case "appeal_rights":
            return [letter.rule(rule_ids.APPEALS_REFERENCE)]
        case "collection":
            return in_force(rules.pack.collection, day)
        case "grounds" if isinstance(letter.about, ev.Determination):
            grounds = (*rules.pack.trigger, *rules.pack.exemption)
            return [rule for rule in grounds if rule.wording in letter.about.reasons]
        case "reasons" | "needed" if review := reviews.round_on(letter.desk, letter.case, day):
            return [item.requirement for item in review.unmet]
    return []
