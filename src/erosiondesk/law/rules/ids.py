"""Every rule id that the code relies on, and what a pack loses by leaving one out.

Any other rule in a pack is plain data that the code never names. Saved packs hold these ids, so
none may change.
"""

from typing import NamedTuple

from erosiondesk.law.rules.pack import Pack

# Clocks that every pack must have. A pack without one is refused.
REVIEW_DECISION = "review_decision"
PERMIT_EXPIRY = "permit_expiry"

# Rules that only some ordinances have. Leaving one out simply means that there is no such rule.
DEEMED_APPROVAL = "deemed_approval"
DEEMED_PERMIT = "deemed_permit"
FORFEITURE = "forfeiture"
SURETY_ON_FILE = "surety_on_file"
SURETY_IF_REQUIRED = "surety_if_required"
SURETY_DRAWN_FIRST = "surety_drawn_first"
WAIT_OVER = "wait_over"
TIME_GIVEN = "time_given"
WINDOW_OPEN = "window_open"
APPROVED_PLAN = "approved_plan"
PERMIT_IN_FORCE = "permit_in_force"
START_NOTICE = "start_notice"
BMP_NOTICE = "bmp_notice"

# Rules of office policy, which every pack gets when it is loaded.
APPEAL_FILING = "appeal_filing"
BILL_DUE = "bill_due"
COMPLAINT = "complaint"
COMPLY_BY = "comply_by"
FEE_PAST_DUE = "fee_past_due"
FOLLOW_UP_VISIT = "follow_up_visit"
COURT_REVIEW = "court_review"
FEE_SETTLED = "fee_settled"
JUDGMENT_DUE = "judgment_due"
LIMITATION = "limitation"
NO_STOP_WORK = "no_stop_work"
NEVER_PERMITTED = "never_permitted"
NOT_STAYED = "not_stayed"
RAIN_TIMING = "rain_timing"
HOW_TO_APPEAL = "how_to_appeal"
SURETY_EXPIRY = "surety_expiry"
TAX_ROLL = "tax_roll"

# Rules that a pack should have. Without one it still loads, with the warning in `_EXPECTED`.
WEEKLY_INSPECTION = "weekly_inspection"
RAIN_INSPECTION = "rain_inspection"
VILLAGE_WORK_ALLOWED = "village_work_allowed"
PERMIT_REFERENCE = "permit"
FEES_REFERENCE = "fees"
SURETY_REFERENCE = "surety"
APPEALS_REFERENCE = "appeals"

# References that are used if the pack has them.
ENTRY_FOR_REVIEW_REFERENCE = "entry_for_review"
#: With this one, only the permittee or the landowner is billed for the village's work.
HOLDERS_BILLED_REFERENCE = "holders_billed"
INFORMATION_REFERENCE = "information_request"

#: The clocks that the program itself starts, so that they have no `starts_with`.
BUILT_IN = (REVIEW_DECISION, DEEMED_APPROVAL, PERMIT_EXPIRY, SURETY_EXPIRY, COMPLY_BY, RAIN_TIMING)
#: The clocks that are conditions of a permit. A site that never had a permit owes none of them.
PERMIT_DUTIES = frozenset({START_NOTICE, BMP_NOTICE, WEEKLY_INSPECTION, RAIN_INSPECTION})


class ExpectedRule(NamedTuple):
    """A rule that a pack should have, and what happens without it."""

    table: str
    id: str
    consequence: str

    def __str__(self) -> str:
        return f"The rule pack has no {self.table} `{self.id}`, so {self.consequence}."


_CITES_NO_SECTION = "cite the ordinance as a whole, not a section"
_EXPECTED = (
    ExpectedRule("clock", WEEKLY_INSPECTION, "a site's inspection log shows no weeks"),
    ExpectedRule("clock", RAIN_INSPECTION, "a site's inspection log shows no storms"),
    ExpectedRule(
        "clock",
        VILLAGE_WORK_ALLOWED,
        "a notice of intent cannot give the first day of the work",
    ),
    ExpectedRule("reference", PERMIT_REFERENCE, f"letters about a permit {_CITES_NO_SECTION}"),
    ExpectedRule("reference", FEES_REFERENCE, f"letters about fees {_CITES_NO_SECTION}"),
    ExpectedRule("reference", SURETY_REFERENCE, f"letters about a surety {_CITES_NO_SECTION}"),
    ExpectedRule("reference", APPEALS_REFERENCE, "letters name no appeals board or section"),
)


def missing_from(pack: Pack) -> list[ExpectedRule]:
    """The expected rules that the pack lacks. One that it has turned off is not missing."""
    return [
        expected
        for expected in _EXPECTED
        if all(rule.id != expected.id for rule in pack.rules_in(expected.table))
    ]
