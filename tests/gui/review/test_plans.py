"""Reading, measuring and marking up a plan, and rechecking its soil loss."""

from decimal import Decimal as D

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from erosiondesk.gui.routes import ToReview
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, reviews
from erosiondesk.office.core import blobs
from erosiondesk.office.documents import documents
from tests.drawings import locked_pdf, pdf, picture, saved, square, words
from tests.letters import pages_of, printed, text_of
from tests.offices import apply, d, record

LEFT = Qt.MouseButton.LeftButton
FIRST = pdf(square(720, 720, 360), words("SEDIMENT BASIN", 2000, 300))
SECOND = pdf(square(1440, 720, 360), "")


def open_review(clerk, desk, tmp_path, data=FIRST, name="Plan A.pdf"):
    case_id = apply(desk, "6/1")
    documents.attach(desk, case_id, [saved(tmp_path / name, data)])
    clerk.open_office(desk)
    clerk.window.go(ToReview(case_id))
    clerk.wait()
    return case_id


def canvas(clerk):
    return clerk.field("The page")


def on_screen(clerk, x, y):
    return canvas(clerk).transform.map(QPointF(x, y)).toPoint()


def color_at(clerk, x, y):
    canvas(clerk).grab()  # Painting is what asks for tiles.
    clerk.wait()
    return canvas(clerk).grab().toImage().pixelColor(on_screen(clerk, x, y)).name()


def click(clerk, *places):
    for place in places:
        clerk.bot.mouseClick(canvas(clerk), LEFT, pos=on_screen(clerk, *place))
        clerk.wait()


def item(desk, case_id, check, round_index=-1):
    items = reviews.rounds(desk, cases.get(desk, case_id))[round_index].items
    return next(each for each in items if each.requirement.check == check)


def test_zooming_at_the_pointer_panning_and_coming_back(clerk, desk, tmp_path):
    case_id = open_review(clerk, desk, tmp_path)
    pointer = on_screen(clerk, 720, 720)
    for _ in range(6):
        wheel = QWheelEvent(
            QPointF(pointer), QPointF(), QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False,
        )  # fmt: skip
        QApplication.sendEvent(canvas(clerk), wheel)
    clerk.wait()
    assert (on_screen(clerk, 720, 720) - pointer).manhattanLength() < 12
    assert [color_at(clerk, n, n) for n in (718, 722)] == ["#ffffff", "#000000"]  # It is sharp.

    before = on_screen(clerk, 720, 720)
    clerk.bot.mousePress(canvas(clerk), LEFT, pos=QPoint(100, 100))
    clerk.bot.mouseMove(canvas(clerk), QPoint(150, 130))
    clerk.bot.mouseRelease(canvas(clerk), LEFT, pos=QPoint(150, 130))
    assert on_screen(clerk, 720, 720) - before == QPoint(50, 30)

    clerk.press("Open case")
    clerk.window.go(ToReview(case_id))
    clerk.wait()
    assert on_screen(clerk, 720, 720) - before == QPoint(50, 30)
    assert color_at(clerk, 722, 722) == "#000000"


def test_thumbnails_rotation_search_and_a_window_of_its_own(clerk, desk, tmp_path):
    open_review(clerk, desk, tmp_path)
    clerk.press("Rotate")
    assert on_screen(clerk, 0, 0).x() > on_screen(clerk, 0, 1728).x()
    assert color_at(clerk, 900, 900) == "#000000"
    clerk.press("Plan", "Open in its own window")
    assert not clerk.front.isModal()
    clerk.press("Find")
    clerk.fill({"Find in the document": "basin"})
    clerk.bot.keyClick(clerk.field("Find in the document"), Qt.Key.Key_Return)
    clerk.wait()
    clerk.sees("2 of 2", "1 of 1; pages with no text: 1")
    assert (on_screen(clerk, 2165, 291) - canvas(clerk).rect().center()).manhattanLength() < 20
    clerk.press("Sheets")
    clerk.field("Sheets of the plan").setCurrentRow(0)
    clerk.front.close()
    clerk.wait()
    clerk.sees("1 of 2")
    assert color_at(clerk, 900, 900) == "#000000"


@pytest.mark.parametrize(
    ("data", "reason"),
    [(locked_pdf(), "locked with a password"), (FIRST[:90], "damaged")],
    ids=["locked", "damaged"],
)
def test_a_file_that_cannot_be_shown_says_why_and_is_kept(clerk, desk, tmp_path, data, reason):
    case_id = open_review(clerk, desk, tmp_path, data)
    assert reason in canvas(clerk).accessibleDescription()
    assert blobs.read(desk, documents.of_case(desk, case_id)[0].sha256) == data


def test_a_measurement_fills_a_figure_and_an_area_is_compared(clerk, grantsburg, tmp_path):
    case_id = open_review(clerk, grantsburg, tmp_path)
    clerk.press("Measure", "Length")
    clerk.sees("This sheet is 36 × 24 in.")
    clerk.submit({"Scale": "1”=40’"})
    click(clerk, (720, 720), (1440, 720))  # ten inches
    clerk.press("Use as", "Nearest stockpile to road or water, ft")
    stockpile = item(grantsburg, case_id, "stockpile_distance")
    assert stockpile.marking.figures.pile_distance_ft == pytest.approx(400, abs=3)
    assert stockpile.mark == "met"

    clerk.press("Measure", "Area")
    click(clerk, (360, 360), (1080, 360), (360, 1080), (1080, 1080))
    clerk.sees("The outline crosses itself")
    clerk.window.activateWindow()
    clerk.wait()
    for _ in range(2):
        clerk.bot.keyClick(canvas(clerk), Qt.Key.Key_Backspace)
    click(clerk, (1080, 1080), (360, 1080))
    clerk.bot.mouseDClick(canvas(clerk), LEFT, pos=on_screen(clerk, 360, 1080))
    clerk.sees("or 3.", "more than the application's 50,000 sq ft")  # 400 ft square is 3.67 acres

    clerk.press("Measure", "Slope")
    click(clerk, (720, 360), (720, 1080))
    clerk.submit({"Drop in elevation, ft": "20"})
    clerk.press("Use as", "Steepest slope, %")
    assert item(grantsburg, case_id, "steep_slope").marking.figures.slope_percent == 5


def test_a_photo_of_a_plan_gets_its_scale_from_two_points(clerk, desk, tmp_path):
    open_review(clerk, desk, tmp_path, picture(size=(970, 970)), "Plan.jpg")
    clerk.press("Measure", "Length")
    click(clerk, (100, 100), (300, 100))
    clerk.submit({"Distance, ft": "50"})
    click(clerk, (100, 100), (100, 500))
    assert float(clerk.window.current.plan.viewer.note.text().split()[0]) == pytest.approx(
        100, abs=1
    )


def test_two_rounds_with_a_pin_an_overlay_and_a_conditional_approval(clerk, desk, tmp_path):
    case_id = open_review(clerk, desk, tmp_path)
    while any(line.startswith("To do") for line in clerk.lines("Checklist")[2:]):
        clerk.click_line("Checklist", [x for x in clerk.lines("Checklist") if "To do" in x][-1])
        clerk.press("Met (M)")
    clerk.click_line("Checklist", "To do")
    for place, comment in (((900, 900), "Move the <pile>"), ((200, 200), "A slip")):
        clerk.press("Pin")
        click(clerk, place)
        clerk.submit({"Comment": comment, "Sheet": "C-1"})
        clerk.press("Fit")
    click(clerk, (200, 200))
    clerk.press("Remove it")
    clerk.press("Record the decision", "Request information")
    clerk.submit({"Applicant notified on": "6/4"})
    clerk.press("Request for information…")
    letter = pages_of(clerk.front.panel.pages.pdf)
    assert "The plan that we reviewed is “Plan A”." in letter[0]
    assert "Sheet C-1, mark 1: Move the <pile>." in letter[0]
    assert "Sheet C-1 of Plan A.pdf, with our marks" in letter[-1]
    assert "A slip" not in " ".join(letter)
    clerk.fill({"Attach the marked-up sheets": False})
    clerk.fill({"Mailing address": "1 Test Rd"})
    assert "with our marks" not in text_of(clerk.send_as_pdf(tmp_path / "letter.pdf"))

    clerk.press("Open case")
    clerk.tab("Plan review")
    record(desk, case_id, ev.InformationReceived(on=d("6/9")))
    clerk.wait()
    clerk.press("Open the checklist")
    assert clerk.field("Round").currentText().startswith("Round 2")
    clerk.will_choose_file(saved(tmp_path / "Plan B.pdf", SECOND))
    clerk.press("Plan", "Attach a revision…")
    clerk.submit({"Title": "Elm Street", "Revision": "B", "Dated": "6/8"})
    clerk.press("Plan", "Overlay another revision…")
    clerk.submit()
    assert [color_at(clerk, x, 800) for x in (800, 1600)] == ["#ff0000", "#0000ff"]
    clerk.press("Done")
    assert color_at(clerk, 800, 800) == "#ffffff"

    clerk.fill({"Round": "Round 1"})
    assert (clerk.field("Document").currentText(), color_at(clerk, 800, 800)) == (
        "Plan A.pdf",
        "#000000",
    )
    clerk.fill({"Round": "Round 2"})
    clerk.button("Open items only").click()
    [_, only] = clerk.lines("Checklist")
    assert "Not met last round" in only
    clerk.press("Met (M)")
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit({"Conditions": "1. Sweep the street\nevery day.\n2. No work in the river."})
    record(desk, case_id, ev.PermitIssued(on=d("6/10")))
    plan = "“Elm Street”, revision B, dated June 8, 2027"
    approval, permit = (printed(desk, case_id, kind) for kind in ("approval", "permit"))
    assert f"The approved plan is {plan}." in approval
    assert "1. Sweep the street every day. 2. No work in the river." in approval
    assert plan in permit
    assert "11. Sweep the street every day. 12. No work in the river." in permit
    assert blobs.read(desk, documents.of_case(desk, case_id)[0].sha256) == FIRST


def test_the_worksheet_overrules_the_plans_own_figures_and_prints(clerk, desk, tmp_path):
    case_id = open_review(clerk, desk, tmp_path)
    clerk.click_line("Checklist", "The sediment load is reduced")
    clerk.fill({"Load with no controls": "20", "Load with controls": "3"})
    clerk.press("Soil-loss worksheet…")
    clerk.sees("It is not the DNR's soil loss spreadsheet")
    clerk.fill({"Equation": "RUSLE", "Yearly R": "100", "K": "0.3", "Slope, %": "8"})
    clerk.fill({"Slope length, ft": "200", "Share of R 1": "0.3", "C 1": "1", "Efficiency 1": "60"})
    clerk.press("Save")
    clerk.sees("Is that 0.3% or 30%?")
    clerk.fill({"Share of R 1": "30%", "Share of R 2": "20", "C 2": "0.1", "Plan's LS": "1.1"})
    clerk.sees("a reduction of 72.00%", "The plan gives 1.1 for LS, but its own factors give 1.45")
    clerk.fill({"Another efficiency": "80%"})
    clerk.sees("With efficiency 80% in period 1", "a reduction of 84.00%")
    clerk.submit()
    assert item(desk, case_id, "sediment_reduction").mark == "not_met"
    clerk.fill({"Comment": "Add a basin"})
    clerk.window.current.leave()
    assert item(desk, case_id, "sediment_reduction").marking.figures.worksheet.k == D("0.3")
    clerk.press("Plan", "Print this review…")
    report = text_of(clerk.front.pages.pdf)
    assert "R 100 × 30% × K 0.3 × LS 1.452 × C 1 × (1 − 60%) = 5.23" in report
    assert "short of 80%" in report


def test_a_mark_follows_its_pin_and_an_old_failure_is_said_to_be_old(clerk, desk, tmp_path):
    case_id = open_review(clerk, desk, tmp_path)
    clerk.press("Pin")
    click(clerk, (900, 900))
    clerk.submit({"Comment": "Too close to the creek"})
    clerk.press("Fit")
    click(clerk, (900, 900))
    clerk.submit({"Checklist item": "§ 250-10A(5)(k)"})
    [first] = reviews.rounds(desk, cases.get(desk, case_id))
    assert [each.requirement.cite for each in first.unmet] == ["§ 250-10A(5)(k)"]

    record(desk, case_id, ev.InformationRequested(on=d("6/4")), ev.InformationReceived(on=d("6/9")))
    clerk.window.go(ToReview(case_id))
    clerk.press("Record the decision", "Disapprove the plan")
    clerk.sees("not yet marked in this one: § 250-10A(5)(k)")
    assert "When last checked, the plan did not meet" in clerk.field("Reasons").toPlainText()
    clerk.press("Cancel")
    clerk.click_line("Checklist", "Not met last round")
    clerk.press("Not met (N)")
    second = reviews.rounds(desk, cases.get(desk, case_id))[1]
    assert "does not meet § 250-10A(5)(k)" in second.reasons
    assert "Our comment: Too close to the creek." in second.reasons
