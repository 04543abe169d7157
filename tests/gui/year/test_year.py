"""A year at the counter in each village, using only the window.

Every expected date and amount is calculated from the ordinance, next to its assertion. The
fees, the interest and Grantsburg's forfeitures are made up, as are the people and places.
"""

import pytest

from tests.gui.year import board, enforcement, office_setup, permits
from tests.gui.year.walk import Walk

MONTHS = (
    (office_setup.set_up, office_setup.import_the_old_sheet, office_setup.adopt_fees),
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
    (enforcement.the_surety_and_the_bill, permits.an_extension, permits.a_permit_expires_unused),
    (enforcement.the_bill_goes_unpaid,),
    (enforcement.the_tax_roll, permits.stabilization),
    (permits.release_and_close,),
)


@pytest.fixture(params=["Waterford", "Grantsburg"])
def walk(request, qtbot, monkeypatch, tmp_path):
    walk = Walk(qtbot, monkeypatch, request.param, tmp_path)
    yield walk
    walk.close()


def test_a_year_at_the_counter(walk, monkeypatch, secrets):
    for month, steps in enumerate(MONTHS, 1):
        for step in steps:
            step(walk)
        board.check_monthly_packet(walk, month)
    board.check_annual_packet(walk)
    office_setup.restore_on_a_new_pc(walk, monkeypatch, secrets)
