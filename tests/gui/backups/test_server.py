"""Moving an office to a PostgreSQL server, and working there."""

from contextlib import closing

import pytest

from erosiondesk.gui.self_test import tour
from erosiondesk.office import opening
from erosiondesk.problems import Refused
from tests import postgres
from tests.offices import apply, dump


def test_moving_to_a_server_and_working_there(clerk, demo, cluster, secrets):
    location = cluster.database()
    before = dump(demo)
    clerk.open_office(demo)
    clerk.window.move_to_server.trigger()
    login = {"Your login": "pat", "Password": postgres.PASSWORD, "Encryption": "Used if"}
    clerk.fill(
        {"Server": location.host, "Port": str(location.port), "Database": location.name} | login
    )
    clerk.press("Move the office")
    clerk.press("OK")
    shared = clerk.window.desk
    shared.clock = demo.clock
    assert (dump(shared), demo.location.exists()) == (before, False)
    assert secrets == {str(shared.location): postgres.PASSWORD}
    clerk.press("Backups")
    clerk.tab("Logins")
    clerk.press("Add a person…")
    clerk.submit({"Login": "lee", "Role": "Inspector", "Password": "a long password"})
    assert "lee · Inspector" in clerk.lines("Who may use the office")

    clerk.press("Permits")
    with closing(opening.open_office(location, "", demo.clock)) as colleague:
        apply(colleague, "6/10", applicant="Newly Come")
    clerk.bot.waitUntil(lambda: any("Newly Come" in row for row in clerk.rows()), timeout=30_000)

    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    cluster.stop()
    try:
        clerk.press("Take the application")
        assert "cannot be reached" in clerk.text()
    finally:
        cluster.start()
    clerk.submit()
    assert dump(shared)["cases"][-1].address == "4 Mill St"


def test_every_screen_opens_on_a_server(qapp, offices, cluster, tmp_path):
    with offices.open("waterford", demo=True, cluster=cluster) as desk:
        opened = []
        tour.show_every_view(qapp, desk, tmp_path, None, opened.append)
        assert {"today", "charts", "backups-audit-trail", "form-restore"} <= set(opened)


def test_a_paused_server_is_noticed_in_the_background_and_not_asked_again_by_the_window(
    clerk, offices, cluster
):
    with offices.open("waterford", cluster=cluster) as desk:
        clerk.open_office(desk)
        with cluster.paused():
            clerk.bot.waitUntil(lambda: "may be out of date" in clerk.text(), timeout=30_000)
            with pytest.raises(Refused, match="is not answering"):
                apply(desk)
        clerk.bot.waitUntil(lambda: "may be out of date" not in clerk.text(), timeout=30_000)
        assert apply(desk) == 1
