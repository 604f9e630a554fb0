"""A plot as PNG, SVG or PDF. pyqtgraph's own SVG exporter crashes, so Qt renders the scene."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from ...engine.base.wording import printable

FORMATS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF document"}
PNG_SCALE = 4


def _render(view: Any, device: QPaintDevice) -> None:
    # Otherwise points are drawn from cached bitmaps, and axes from a recording made for the screen.
    items = [item for item in view.scene().items() if hasattr(item, "setExportMode")]
    for item in items:
        item.setExportMode(True, {"antialias": True, "resolutionScale": 1.0})
    area = QRectF(view.viewport().rect())
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, view.backgroundBrush())
        view.scene().render(painter, area, view.mapToScene(view.viewport().rect()).boundingRect())
    for item in items:
        item.setExportMode(False)


def image(view: Any, scale: float = PNG_SCALE) -> QImage:
    picture = QImage(view.viewport().size() * scale, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    picture.fill(view.backgroundBrush().color())
    _render(view, picture)
    # So that a word processor places it at the size that was chosen.
    picture.setDotsPerMeterX(round(scale * view.logicalDpiX() / 0.0254))
    picture.setDotsPerMeterY(picture.dotsPerMeterX())
    return picture


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _svg(view: Any, buffer: QBuffer) -> None:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(view.logicalDpiX())
    drawing.setSize(view.viewport().size())
    drawing.setViewBox(view.viewport().rect())
    _render(view, drawing)


def _pdf(view: Any, buffer: QBuffer) -> None:
    document = QPdfWriter(buffer)
    document.setResolution(view.logicalDpiX())
    size = QSizeF(view.viewport().size()) / view.logicalDpiX()
    document.setPageSize(QPageSize(size, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    document.setPageMargins(QMarginsF())
    _render(view, document)


def capture(view: Any, suffix: str) -> Callable[[], bytes]:
    """Draws the plot now. Compressing a bitmap is left to the returned call, which any thread may make."""
    if suffix == "png":
        picture = image(view)
        return lambda: _written(lambda buffer: picture.save(buffer, "PNG"))  # type: ignore[call-overload]
    data = _written(lambda buffer: {"svg": _svg, "pdf": _pdf}[suffix](view, buffer))
    if suffix == "svg":
        data = printable(data.decode("utf-8", "replace")).encode()  # Qt writes whatever a label holds
        # Where the font is missing, viewers would otherwise fall back on a serif.
        data = re.sub(rb'( |\n)font-family="([^"]*)"', rb'\1font-family="\2, sans-serif"', data)
    return lambda: data
