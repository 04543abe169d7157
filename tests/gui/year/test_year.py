"""A year at the counter in each village, from the window alone.

Every date and sum that is expected is worked out from the ordinance, beside the assertion. The
fees, the interest and Grantsburg's forfeitures are made up, as are the people and places.
"""

import pytest

from tests.gui.year import board, enforcement, moving_in, permits
from tests.gui.year.walk import Walk

MONTHS = (
    (moving_in.set_up, moving_in.import_the_old_sheet, moving_in.adopt_fees),
    (
        permits.two_applications_and_one_check,
        permits.the_check_bounces,
        permits.a_request_for_information,
    ),
    (permits.a_wrong_date_corrected, permits.nobody_decides),
    (permits.issue_with_a_surety,),
    (permits.work_starts,),
    (permits.a_storm,),
    (
        enforcement.a_complaint_and_a_stop_work_order,
        enforcement.the_owner_applies_but_brings_no_plan,
        enforcement.an_appeal,
    ),
    (enforcement.the_board_affirms, enforcement.the_village_does_the_work),
    (enforcement.the_surety_and_the_bill, permits.an_extension, permits.a_permit_runs_out_unused),
    (enforcement.the_bill_goes_unpaid,),
    (enforcement.the_tax_roll, permits.stabilization),
    (permits.release_and_close,),
)


@pytest.fixture(params=["Waterford", "Grantsburg"])
def walk(request, qtbot, monkeypatch, tmp_path):
    walk = Walk(qtbot, monkeypatch, request.param, tmp_path)
    yield walk
    walk.leave()


def test_a_year_at_the_counter(walk, monkeypatch, secrets):
    for month, chapters in enumerate(MONTHS, 1):
        for chapter in chapters:
            chapter(walk)
        board.the_packet(walk, month)
    board.the_year_in_one(walk)
    moving_in.restore_on_a_new_pc(walk, monkeypatch, secrets)
