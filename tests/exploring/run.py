"""One run: random actions on a new office, and then the checks that every office must pass."""

import shutil
from collections import Counter
from random import Random

from erosiondesk.gui.self_test.office_check import check_office
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.cases import cases
from erosiondesk.office.lots import lots
from erosiondesk.problems import Refused
from tests.exploring import mapping, money, own_rules, people_and_lots, plans_and_photos  # noqa: F401 (They add to ACTIONS.)
from tests.exploring.actions import ACTIONS, open_a_case
from tests.exploring.reordering import assert_order_does_not_matter
from tests.money import adopt

STEPS = 100


def explore(app, offices, seed):
    """Run `STEPS` steps, and return how often each action was allowed. Even seeds are Waterford."""
    random = Random(seed)
    allowed = Counter()
    with offices.open(("waterford", "grantsburg")[seed % 2]) as desk:
        if random.random() < 0.7:
            adopt(desk, since="1/1/26")
        case_ids = [open_a_case(desk, random) for _ in range(random.randint(1, 4))]
        for action in random.choices([*ACTIONS], [*ACTIONS.values()], k=STEPS):
            try:
                action(desk, cases.get(desk, random.choice(case_ids)), random)
            except Refused:
                continue
            allowed[action.__name__] += 1
            case_ids = _with_their_lots(desk, case_ids) or [open_a_case(desk, random)]
        problems = list(check_office(app, desk))
        assert not problems, problems
        for case_id in case_ids:
            assert_order_does_not_matter(desk, cases.get(desk, case_id), random)
    desk.location.unlink()
    shutil.rmtree(backup_folder.folder_of(desk.location), ignore_errors=True)
    return allowed


def _with_their_lots(desk, case_ids):
    """Those cases and their lots, less any lot that has been removed."""
    added = {lot.id for each in case_ids for lot in lots.of_development(desk, each)}
    return sorted({*case_ids, *added} & cases.all_numbers(desk).keys())
