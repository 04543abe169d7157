"""Shared by the offices that are set up from the general pack through the window alone.

Dates are in 2027. The offices close on Jan 1, May 31, Jul 5, Sep 6, Nov 25 and Dec 24.
"""

import re
from decimal import Decimal

from erosiondesk.law.rules import facts
from erosiondesk.law.site import Site
from erosiondesk.office.backups import verifying
from erosiondesk.office.cases import cases
from erosiondesk.office.letters import checks, drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.reports.letters import printing
from tests.letters import text_of
from tests.offices import d

DEADLINE, WAIT = "A deadline between two events", "A waiting period between two events"
TRIGGER, GATE = "A ground for needing a permit", "A requirement before a step"
AREA, SLOPE, COST = "Area disturbed", "Steepest slope", "Estimated cost"


def period(count, unit):
    return {"Period": str(count), "Counted in": unit}


def said(title, text="It is owed within {period}.", cite="§ 1-1"):
    return {"Title": title, "What it says": text, "Citation": cite}


def site(desk, **values):
    numbers = {k: Decimal(v) if isinstance(v, int) else v for k, v in values.items()}
    return facts.site_with(Site(), desk.rules.pack, numbers)


def due_of(desk, case_id, title):
    """The dates of that deadline, in the order in which they arose."""
    deadlines = cases.get(desk, case_id).assessment.result.deadlines
    return [each.due for each in deadlines if each.clock.title == title]


def step(desk, name, on):
    return desk.rules.pack.kinds[name](on=d(on))


def assert_no_trace(desk, *words):
    """Every letter of every case prints without those words, and with all its citations."""
    count = 0
    for case in (cases.get(desk, case_id) for case_id in cases.all_numbers(desk)):
        for letter in letters_for(desk, case):
            each = drafts.draft(desk, case, *letter)
            text = text_of(printing.pdf_of(each))
            found = re.findall(
                "|".join(("Waterford", "Grantsburg", "250-", "538", r"\(\)", *words)), text
            )
            assert found == [], (letter.title, text)
            assert [x.text for x in checks.objections(each) if "cit" in x.text] == []
            count += 1
    assert count > 10
    assert verifying.find_problems(desk) == []
