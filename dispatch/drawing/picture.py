"""A chart as a PNG picture: the map on the left, and on the right the timeline above a list of stops."""

import io

from PIL import Image

from dispatch.core.clock import DAY, to_clock
from dispatch.drawing.chart import SIGNS, Chart, ChartMark, Lane
from dispatch.drawing.pen import FINE, Pen, colour_of, faded, tone
from dispatch.drawing.picture_map import MapDrawing

WIDTH, HEIGHT = 1360, 820  # models scale down what is much larger
_EDGE, _TOP, _BOTTOM = 24, 88, 764
_MAP_WIDTH = 640
_LEFT, _RIGHT = _EDGE + _MAP_WIDTH + 28, WIDTH - _EDGE  # of the timeline
_BARS = _LEFT + 170
_TALL_LANE, _TWO_LINES, _ONE_LINE = 46, 32, 14
_ROW = 22  # of the list
_INK, _MUTED, _RULE = tone("ink"), tone("muted"), tone("rule")


def picture(chart: Chart) -> bytes:
    pen = Pen(WIDTH, HEIGHT, tone("paper"))
    pen.text(_EDGE, 32, chart.title, 22, bold=True, room=WIDTH - 2 * _EDGE)
    pen.text(_EDGE, 62, chart.summary, 15, _MUTED, room=WIDTH - 2 * _EDGE)
    pen.image.paste(MapDrawing(chart, _MAP_WIDTH, _BOTTOM - _TOP).pen.image, (_EDGE * FINE, _TOP * FINE))
    _draw_list(pen, chart, _draw_timeline(pen, chart) + 28)
    _draw_legend(pen, chart)
    file = io.BytesIO()
    # With a palette, even a crowded day stays far below the 1 MB that hosts take.
    pen.image.reduce(FINE).quantize(256, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()


def _clock(minute: int) -> str:
    return to_clock(minute * 60 % DAY)


def _x(chart: Chart, minute: int) -> float:
    first, last = chart.hours
    return _BARS + (min(max(minute, first), last) - first) / (last - first) * (_RIGHT - _BARS)


def _draw_timeline(pen: Pen, chart: Chart) -> float:
    """Returns where it ends. The lanes of many routes get thin, and then only some are named."""
    top, routes = _TOP + 24.0, sum(lane.colour is not None for lane in chart.lanes)
    room = _BOTTOM - top - _TALL_LANE * (len(chart.lanes) - routes)
    heights = [_TALL_LANE if lane.colour is None else min(_TALL_LANE, room / routes) for lane in chart.lanes]
    bottom, (first, last) = top + sum(heights), chart.hours
    for minute in range(first, last + 1, 60 * -(-(last - first) // 540)):
        x = _x(chart, minute)
        pen.line([x, top - 4, x, bottom], _RULE, 1)
        if chart.now is None or abs(x - _x(chart, chart.now)) > 42:
            pen.text(x, _TOP + 8, _clock(minute), 11, _MUTED, anchor="mm")
    y, named = top, 0.0
    for lane, height in zip(chart.lanes, heights, strict=True):
        middle, room = y + height / 2, _BARS - _LEFT - 10
        if height >= _TWO_LINES:
            pen.text(_LEFT, middle - 8, lane.name, 13, colour_of(lane), bold=True, room=room)
            pen.text(_LEFT, middle + 9, lane.detail, 11, _MUTED, room=room)
        elif middle - named >= _ONE_LINE:
            pen.text(_LEFT, named := middle, lane.name, 11, colour_of(lane), room=room)
        _draw_bar(pen, chart, lane, middle, min(8, height * 0.36))
        y += height
    if chart.now is not None and first <= chart.now <= last:
        x = _x(chart, chart.now)
        pen.line([x, top - 6, x, bottom], _INK, 1.5)
        pen.box((x - 23, _TOP - 1, x + 23, _TOP + 18), _INK, 4)
        pen.text(x, _TOP + 8, _clock(chart.now), 11, tone("paper"), anchor="mm", bold=True)
    return bottom


def _draw_bar(pen: Pen, chart: Chart, lane: Lane, y: float, half: float) -> None:
    """Driving is a thin bar, waiting a gap in it, and a stop a block."""

    def block(start: int, end: int, colour: str, share: float = 1) -> None:
        left = _x(chart, start)
        right = max(_x(chart, end) - 1, left + 1.5)
        pen.box((left, y - half * share, right, y + half * share), colour)

    colour, covering = colour_of(lane), list(SIGNS)
    for start, end in lane.spans:
        block(start, end, faded(colour, 0.3), 1 if lane.colour is None or half < 3 else 0.3)
    for mark in sorted(lane.marks, key=lambda mark: covering.index(mark.look)):
        if mark.times:
            (arrival, start, end), sign = mark.times, SIGNS[mark.look]
            if start > arrival and half >= 3:
                block(arrival, start, tone("paper"), 0.15)
            own = tone(sign.tone) if sign.tone else faded(colour, 0.45 if mark.look == "done" else 1)
            block(start, end, own, 1.4 if sign.glyph else 0.6 if mark.look == "break" else 1)


def _draw_list(pen: Pen, chart: Chart, top: float) -> None:
    """One route's stops, or else the day's that need attention."""
    rows = [
        (mark, lane)
        for lane in chart.lanes
        for mark in lane.marks
        if chart.one_route or SIGNS[mark.look].glyph
    ]
    fitting = int((_BOTTOM - top) // _ROW)
    if not rows or fitting < 2:
        return
    pen.text(_LEFT, top, "Stops" if chart.one_route else "Needs attention", 13, bold=True)
    shown = rows if len(rows) <= fitting else rows[: fitting - 1]
    for place, (mark, lane) in enumerate(shown, 1):
        _draw_row(pen, mark, lane, top + place * _ROW + 2, numbered=chart.one_route)
    if more := len(rows) - len(shown):
        pen.text(_LEFT + 28, top + fitting * _ROW + 2, f"and {more:,} more", 12, _MUTED)


def _draw_row(pen: Pen, mark: ChartMark, lane: Lane, y: float, *, numbered: bool) -> None:
    pen.sign(_LEFT + 9, y, 9 if numbered else 7.5, mark.look, colour_of(lane), str(mark.number) * numbered)
    x = _LEFT + 28.0
    if mark.times:
        x += pen.text(x, y, _clock(mark.times[2 if mark.look in ("done", "failed") else 1]), 12) + 10
    x += pen.text(x, y, mark.title, 12, room=210) + 10
    order = mark.order * (mark.order != mark.title)
    facts = (
        [mark.remark, mark.window, mark.address]
        if numbered
        else [order, lane.name * bool(mark.times), mark.remark]
    )
    pen.text(x, y, " · ".join(filter(None, facts)), 12, _MUTED, room=_RIGHT - x)


def _draw_legend(pen: Pen, chart: Chart) -> None:
    x, y = _EDGE + 7.0, _BOTTOM + 20
    for look in chart.looks:
        pen.sign(x, y, 7 if SIGNS[look].glyph else 4.5, look, colour_of(chart.lanes[0]))
        x += pen.text(x + 12, y, SIGNS[look].words, 12, _MUTED) + 36
    pen.text(_EDGE, y + 21, " ".join(chart.notes), 12, tone("warn"), room=WIDTH - 2 * _EDGE)
