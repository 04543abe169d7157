"""Appeals and requests for a variance."""

from datetime import date, time
from typing import Annotated

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.events.base import Orders, concerning
from erosiondesk.law.events.enforcement import NOTICES, EnforcementEvent, JointNotice

VARIANCE = "provision"
_APPEALABLE_NOTICES = (
    "notice_of_violation",
    "stop_work_posted",
    "revoked",
    "notice_of_intent",
    "bill_sent",
)
#: The kinds of event that an appeal can be against.
APPEALABLE = {
    **{kind: NOTICES[kind] for kind in _APPEALABLE_NOTICES},
    "disapproved": "The disapproval",
    "approved": "The approval",
    "permit_issued": "The permit or its conditions",
    "extension_refused": "The refusal of an extension",
    "amendment_refused": "The refusal of an amendment",
    "cease_and_desist": "The cease and desist order",
    VARIANCE: "A provision: a variance is sought",
}
APPEAL_OUTCOMES = {
    "affirmed": "Affirmed",
    "modified": "Modified",
    "reversed": "Reversed",
    "variance": "Variance granted",
    "variance_denied": "Variance denied",
}
AppealAgainst = Annotated[
    str,
    FieldSpec("The appeal against", FieldType.CHOICE, "The oldest one pending", choices=APPEALABLE),
]
WhichAppeal = Annotated[
    Orders, concerning("The appeal", "appeal_filed", default="oldest", replaces="against")
]


class AppealEvent(EnforcementEvent, frozen=True):
    topic = "Appeals"


class AppealFiled(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_filed"
    label = "Appeal filed"
    action = "Record an appeal or variance request"
    date_label = "Filed on"
    appellant: Annotated[str, FieldSpec("Filed by", FieldType.PARTY)] = ""
    against: Annotated[
        str, FieldSpec("Against", FieldType.CHOICE, "Not stated", choices=APPEALABLE)
    ] = ""
    concerns: Annotated[
        Orders,
        concerning(
            "What is appealed",
            *(kind for kind in APPEALABLE if kind != VARIANCE),
            "deemed_approved",
            default="latest",
            replaces="against",
            none="Something else, or a variance",
        ),
    ] = ()
    grounds: Annotated[str, FieldSpec("Grounds, or the hardship", FieldType.LONG_TEXT)] = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return APPEALABLE.get(self.against, ""), self.appellant


class PerilCertified(AppealEvent, frozen=True, kw_only=True):
    kind = "peril_certified"
    label = "Imminent peril certified"
    action = "Certify imminent peril"
    concerns: Annotated[Orders, concerning("The appeals", AppealFiled.kind)] = ()
    facts: Annotated[
        str, FieldSpec("Why a stay would imperil life or property", FieldType.LONG_TEXT)
    ] = ""


class HearingSet(JointNotice, frozen=True, kw_only=True):
    kind = "hearing_set"
    topic = "Appeals"
    label = "Hearing set"
    action = "Set the hearing"
    date_label = "Notice given on"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""
    hearing_on: Annotated[
        date, FieldSpec("Hearing on", FieldType.DATE, required=True, upcoming=True)
    ]
    hearing_at: Annotated[time | None, FieldSpec("Hearing at", FieldType.TIME)] = None
    place: Annotated[str, FieldSpec("Place")] = ""


class HearingHeld(AppealEvent, frozen=True, kw_only=True):
    kind = "hearing_held"
    label = "Hearing held"
    action = "Record the hearing"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""


class AppealDecided(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_decided"
    label = "Appeal decided"
    action = "Record the board's decision"
    date_label = "Written decision filed on"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""
    outcome: Annotated[
        str, FieldSpec("Decision", FieldType.CHOICE, required=True, choices=APPEAL_OUTCOMES)
    ] = "affirmed"
    lifts_order: Annotated[
        bool, FieldSpec("It lifts the order (a reversal always does)", FieldType.FLAG)
    ] = False
    sets_aside: Annotated[
        bool, FieldSpec("The board found that there was no violation", FieldType.FLAG)
    ] = False
    cleared: Annotated[
        str, FieldSpec("The only party cleared", FieldType.PARTY, "Blank, for every party")
    ] = ""
    reasons: Annotated[str, FieldSpec("The board's findings", FieldType.LONG_TEXT)] = ""
    conditions: Annotated[str, FieldSpec("Changes or conditions", FieldType.LONG_TEXT)] = ""

    @property
    def is_reversal(self) -> bool:
        return self.outcome == "reversed"

    @property
    def finding(self) -> str:
        """The finding that sets violations aside, if there is one, as the end of a sentence."""
        by = f" by {self.cleared}" if self.cleared else ""
        return f"there was no violation{by}" if self.sets_aside else ""


class DecisionCarriedOut(AppealEvent, frozen=True, kw_only=True):
    kind = "decision_carried_out"
    label = "Board's decision carried out"
    action = "Record that the decision was carried out"
    concerns: Annotated[Orders, concerning("The appeal", AppealFiled.kind, default="oldest")] = ()


class AppealWithdrawn(AppealEvent, frozen=True, kw_only=True):
    kind = "appeal_withdrawn"
    label = "Appeal withdrawn"
    action = "Record that it was withdrawn"
    concerns: WhichAppeal = ()
    against: AppealAgainst = ""
