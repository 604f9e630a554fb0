"""Colours, light and dark, with one palette for classes and another for models; and the size of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QHeaderView, QWidget

from ..engine.base.resources import resource
from ..engine.base.ticks import COLOURS, MODEL_COLOURS


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    rail: str
    border: str
    edge: str  # of controls
    hover: str
    selection: str
    text: str
    muted: str
    faint: str
    accent: str
    primary: str
    primary_hover: str
    bars: str
    caution: str
    alarm: str
    error: str
    series: tuple[str, ...]
    models: tuple[str, ...]


LIGHT = Theme(
    window="#f2f4f7",
    card="#ffffff",
    rail="#1b2638",
    border="#e1e5eb",
    edge="#c9cfd9",
    hover="#eceff4",
    selection="#dcebfb",
    text="#1b2230",
    muted="#5b6577",
    faint="#98a1b0",
    accent="#1668c4",
    primary="#1668c4",
    primary_hover="#1259a9",
    bars="#c5cfdd",
    caution="#fdf3d8",
    alarm="#fde4e1",
    error="#b3261e",
    series=COLOURS,
    models=MODEL_COLOURS,
)
DARK = Theme(
    window="#14171d",
    card="#1e222a",
    rail="#0d1016",
    border="#2e343f",
    edge="#434b59",
    hover="#2a303a",
    selection="#25405f",
    text="#e5e9f0",
    muted="#9da7b7",
    faint="#6b7585",
    accent="#6cb2f7",
    primary="#2373cf",
    primary_hover="#3484e0",
    bars="#465162",
    caution="#3d351c",
    alarm="#4a2524",
    error="#ff9188",
    series=(
        "#4aa3e6",
        "#f5833a",
        "#26c296",
        "#e092bd",
        "#f0b833",
        "#9bd5f5",
        "#d1608f",
        "#bcbc55",
        "#9a8cf0",
        "#6fd0c0",
        "#d078c2",
        "#bb9970",
    ),
    models=(
        *("#a98bff", "#ff6b6b", "#3bc9db", "#b4d63a", "#f06bd8", "#d9a679"),
        *("#7f96ff", "#ffb3c1", "#6fdc8c", "#ddd0ff", "#ffe066", "#a5f0f7"),
    ),
)
DRESSED = "dressed"
INK = -1
TEXT_SCALE = "text scale"
UNLIMITED = 16_777_215  # Qt's greatest size of a widget
ICON_GREY = "#7f8a9c"  # reads on both, so icons need no redrawing


_forced: ContextVar[Theme | None] = ContextVar("theme", default=None)


@contextmanager
def on_paper() -> Iterator[None]:
    """Plots drawn inside the block are light, whatever the window is."""
    token = _forced.set(LIGHT)
    try:
        yield
    finally:
        _forced.reset(token)


def current() -> Theme:
    if forced := _forced.get():
        return forced
    return DARK if QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def follow(appearance: str) -> None:
    """Take on "light", "dark", or for "system" whichever the desktop prefers."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system = DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    theme = {"light": LIGHT, "dark": DARK}.get(appearance, system)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    roles = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.card: (role.Base, role.Button, role.ToolTipBase),
        theme.window: (role.Window, role.AlternateBase),
        theme.selection: (role.Highlight,),
        theme.faint: (role.PlaceholderText,),
        theme.accent: (role.Link, role.Accent),
    }
    for colour, used_for in roles.items():
        for each in used_for:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    app.setPalette(palette)
    for window in app.topLevelWidgets():
        if window.property(DRESSED):
            dress(window)


def scale_text(scale: float) -> None:
    """Widgets that have a font or a size of their own keep it in proportion."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if (ratio := scale / (app.property(TEXT_SCALE) or 1)) == 1:
        return
    app.setProperty(TEXT_SCALE, scale)

    def scaled(font: QFont) -> QFont:
        font.setPointSizeF(font.pointSizeF() * ratio)
        return font

    widgets = app.allWidgets()
    fonts = [(each, scaled(each.font())) for each in widgets if each.testAttribute(Qt.WidgetAttribute.WA_SetFont)]
    app.setFont(scaled(app.font()))
    for widget, font in fonts:
        widget.setFont(font)
    for widget in widgets:
        if widget.minimumWidth() == widget.maximumWidth() < UNLIMITED:
            widget.setFixedWidth(round(widget.maximumWidth() * ratio))
        if widget.minimumHeight() == widget.maximumHeight() < UNLIMITED:
            widget.setFixedHeight(round(widget.maximumHeight() * ratio))
        if isinstance(widget, QHeaderView):
            widget.setDefaultSectionSize(round(widget.defaultSectionSize() * ratio))
        if widget.property(DRESSED):
            dress(widget)


def dress(window: QWidget) -> None:
    """A style sheet on the application would be worked out again each time a new widget found a parent."""
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    window.setProperty(DRESSED, True)
    window.setStyleSheet(sheet.substitute(asdict(current()), icons=resource("icons").as_posix()))


def model_series(index: int) -> int:
    """A series is a class's number, or INK for what is of no class, or this."""
    return INK - 1 - index


def series_colour(index: int) -> QColor:
    """Past the end of the classes' palette, the same hues come round paler, then deeper."""
    if index < 0:
        return QColor(current().muted if index == INK else current().models[(INK - 1 - index) % len(current().models)])
    turn, place = divmod(index, len(current().series))
    colour = QColor(current().series[place])
    if turn % 3 == 0:
        return colour
    if turn % 3 == 1:
        saturation, lightness = 0.6, 0.74 if colour.lightnessF() < 0.66 else 0.5
    else:
        saturation, lightness = 0.7, 0.4 if current() is DARK else 0.27
    return QColor.fromHslF(colour.hslHueF(), saturation * colour.hslSaturationF(), lightness).toRgb()


def contrasting(series: int, other: int) -> int:
    """`other`, unless as a faint tint it would pass for `series`."""

    def apart(candidate: int) -> int:
        turn = abs(series_colour(series).hslHue() - series_colour(candidate).hslHue())
        return min(turn, 360 - turn)

    return other if apart(other) >= 35 else max((0, 1), key=apart)


def translucent(colour: QColor | str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


@cache
def _icon_font() -> Any:
    """`qtawesome.icon` would load twelve fonts, and on Windows install them for the user."""
    import qtawesome

    folder = Path(qtawesome.__file__).parent / "fonts"
    font, characters = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, characters, str(folder)))


def icon(name: str, colour: str = ICON_GREY) -> QIcon:
    drawn: QIcon = _icon_font().icon(f"mdi6.{name}", color=colour, color_disabled=translucent(ICON_GREY, 0.4))
    return drawn


def app_icon() -> QIcon:
    return QIcon(str(resource("icons/loglog.svg")))


def dot(colour: QColor) -> QIcon:
    image = QPixmap(32, 32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(6, 6, 20, 20)
    drawn = QIcon(image)
    drawn.addPixmap(image, QIcon.Mode.Selected)
    return drawn


def series_dot(index: int) -> QIcon:
    return dot(series_colour(index))
