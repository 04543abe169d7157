"""Turning a drawn page into an image that Qt can paint."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

if TYPE_CHECKING:
    from PIL.Image import Image


def to_qimage(image: "Image") -> QImage:
    """Safe on any thread."""
    pixels = image.tobytes()
    borrowed = QImage(pixels, *image.size, 3 * image.width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)
