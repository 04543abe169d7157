"""A measurement that is being clicked out on a sheet."""

from decimal import Decimal
from enum import Enum

from msgspec import Struct, field
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from erosiondesk import formatting
from erosiondesk.law.review import measuring, plan_checks
from erosiondesk.law.review.measuring import Place

_INK = QColor("#0b63ce")
_FILL = QColor(11, 99, 206, 40)


class Tool(Enum):
    """What a click on the sheet does. Each value is its instruction."""

    LENGTH = "Click each end or bend. Double-click to finish."
    AREA = "Click each corner. Double-click to finish."
    SLOPE = "Click two points, one straight downhill of the other."
    SCALE = "Click two points that are a known distance apart, such as the ends of the bar scale."
    PIN = "Click the place that the comment is about."


class Reading(Struct, frozen=True):
    """A measured value in words, and the checklist figures that it could be."""

    text: str
    value: Decimal | None = None
    figures: tuple[str, ...] = ()
    warning: str = ""


class Measurement(Struct):
    tool: Tool
    path: list[Place] = field(default_factory=list)
    pointer: Place | None = None
    is_finished: bool = False
    #: For a slope, once the reviewer has entered it.
    drop_ft: Decimal | None = None

    def add(self, place: Place) -> None:
        """After a finished measurement, a click starts another."""
        if self.is_finished:
            self.path, self.drop_ft = [], None
        if self.path[-1:] != [place]:
            self.path.append(place)
        self.is_finished = self.tool in (Tool.SLOPE, Tool.SCALE) and len(self.path) == 2

    def take_back(self) -> None:
        self.path, self.is_finished, self.drop_ft = self.path[:-1], False, None

    def reading(self, scale: Decimal | None, applied_for: Decimal | None) -> Reading:
        if scale and self.tool is Tool.AREA and len(self.path) > 2:
            if measuring.crosses_itself(self.path):
                return Reading(
                    "", warning="The outline crosses itself. Backspace takes back a point."
                )
            area = measuring.area_sq_ft(self.path, scale)
            acres = area / formatting.SQ_FT_PER_ACRE
            text = f"{formatting.number(area)} sq ft, or {acres:,.2f} acres."
            warning = measuring.area_disagreement(area, applied_for) if self.is_finished else ""
            return Reading(text, area, plan_checks.AREAS, warning)
        if scale and self.tool is Tool.LENGTH and len(self.path) > 1:
            length = measuring.length_ft(self.path, scale)
            return Reading(f"{formatting.number(length)} ft.", length, plan_checks.LENGTHS)
        if scale and self.drop_ft:
            run = formatting.number(measuring.length_ft(self.path, scale))
            slope = measuring.slope_percent(self.path, scale, self.drop_ft)
            text = f"{formatting.number(slope)}%: {formatting.number(self.drop_ft)} ft in {run} ft."
            return Reading(text, slope, plan_checks.SLOPES)
        return Reading(self.tool.value)

    def paint(self, painter: QPainter, transform: QTransform) -> None:
        moving = [self.pointer] if self.path and self.pointer and not self.is_finished else []
        points = [transform.map(QPointF(*place)) for place in (*self.path, *moving)]
        painter.setPen(QPen(_INK, 2))
        painter.setBrush(_FILL)
        if self.tool is Tool.AREA:
            painter.drawPolygon(QPolygonF(points))
        else:
            painter.drawPolyline(QPolygonF(points))
        painter.setBrush(Qt.GlobalColor.white)
        for point in points[: len(self.path)]:
            painter.drawEllipse(point, 3, 3)
