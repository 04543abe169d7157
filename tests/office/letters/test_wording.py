"""The merge fields in a letter's wording."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office.letters import checks, kinds, merge, own_wording
from erosiondesk.office.letters.kinds import FEE_SCHEDULE, KINDS
from erosiondesk.problems import Refused
from tests.letters import addressed, draft
from tests.offices import apply, d, record


@pytest.mark.parametrize("kind", [*KINDS.values(), FEE_SCHEDULE], ids=lambda kind: kind.id)
def test_the_standard_wording_uses_only_its_own_merge_fields(kind):
    assert (
        list(merge.problems(kind.standard_wording, kinds.labels(kind, load_pack("general")))) == []
    )


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        ("Until {{ expirse }}", "no merge field “expirse”. Did you mean “expires”"),
        ("{{ site.__class__ }}", "no merge field “site.__class__”"),
        ("{% for x in y %}", "stray brace"),
        ("Until {{ expires }", "stray brace"),
    ],
)
def test_wording_that_is_not_plain_fields_is_refused(desk, wording, message):
    with pytest.raises(Refused, match=message):
        own_wording.save(desk, desk.settings, KINDS["permit"], wording)


def test_only_a_paragraph_marked_optional_drops_out(desk):
    record(desk, case_id := apply(desk), ev.Approved(on=d("5/12")))
    for mark, objections in (("[optional] ", []), ("", ["It does not state"])):
        wording = f"Approved for {{{{ site }}}}.\n\n{mark}Also: {{{{ remarks }}}}"
        own_wording.save(desk, desk.settings, KINDS["approval"], wording)
        letter = addressed(draft(desk, case_id, "approval"))
        assert ("Also" in letter.text) == (not mark)
        assert [each.text[:17] for each in checks.objections(letter)] == objections


def test_wording_cannot_leave_out_what_a_notice_must_state(desk):
    kind = KINDS["notice_of_violation"]
    wording = kind.standard_wording.replace("{{ appeal_rights }}", "")
    with pytest.raises(Refused, match=r"must include .. appeal_rights"):
        own_wording.save(desk, desk.settings, kind, wording)
