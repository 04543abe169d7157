"""The Charts screen."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from tests.offices import d, unpermitted


def test_a_chart_is_read_clicked_and_saved(clerk, desk, tmp_path):
    clerk.open_office(desk)
    clerk.press("Charts")
    clerk.sees("Forfeitures cited, adjudged and paid")
    clerk.click_line("Charts", "By month")
    assert "No violation began in this period" in clerk.text()
    case_id = unpermitted(desk, "5/20")
    clerk.wait()
    plot = clerk.window.current.panel.plot
    assert plot.tooltip_text(10) == "May 2027\nWork without a permit (250-9A): 1"
    clerk.will_choose_file(tmp_path / "chart.png")
    clerk.press("Save as an image…")
    assert QImage(str(tmp_path / "chart.png")).width() > 1500
    clerk.click_line("Charts", "Accruing each day")
    clerk.fill({"Period": "Other dates", "From": "5/19", "To": "5/20"})
    clerk.press("Table")
    assert [row[:3] for row in clerk.rows()] == [
        ["May 19, 2027", "$0.00", "$0.00"],
        ["May 20, 2027", "$500.00", "$1,000.00"],
    ]
    clerk.press("Chart")
    point = plot.view.getViewBox().mapViewToScene(QPointF(d("5/20").toordinal() + 0.5, 700))
    clerk.bot.mouseClick(
        plot.view.viewport(), Qt.MouseButton.LeftButton, pos=plot.view.mapFromScene(point)
    )
    assert [row[0] for row in clerk.rows()] == ["V-2027-001"]
    clerk.bot.keyClick(clerk.front.focusWidget(), Qt.Key.Key_Return)
    assert clerk.window.current.case.id == case_id
