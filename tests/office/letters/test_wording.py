"""The merge fields in a letter's wording."""

import pytest

from erosiondesk.office.letters import drafts, kinds, merge
from erosiondesk.office.letters.kinds import FEE_SCHEDULE, KINDS
from erosiondesk.problems import Refused


@pytest.mark.parametrize("kind", [*KINDS.values(), FEE_SCHEDULE], ids=lambda kind: kind.id)
def test_the_standard_wording_uses_only_its_own_merge_fields(kind):
    assert list(merge.problems(kind.standard_wording, kinds.labels(kind))) == []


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
        drafts.save_wording(desk, desk.settings, KINDS["permit"], wording)
