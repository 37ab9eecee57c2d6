"""The map of a chart's picture."""

import math

import numpy as np

from dispatch.drawing.chart import SIGNS, Chart, Path, Spot
from dispatch.drawing.pen import Box, Pen, colour_of, faded, tone, width_of
from dispatch.places.plane import Points, round_length
from solver.roads.coordinates import simplify

_MARGIN = 36
_ROAD_WIDTHS = 4.5, 3, 1.5
_NUMBERED = 9.5  # the radius of a stop with its number in it
_MOST_TOWNS = 14
_MOST_KEPT_CLEAR = 400  # with more stops than this, names may cover some


class MapDrawing:
    def __init__(self, chart: Chart, width: int, height: int) -> None:
        self._chart, self._size = chart, np.array([width, height])
        low, high = np.array(chart.bounds)
        self._middle, self._scale = (low + high) / 2, ((self._size - 2 * _MARGIN) / (high - low)).min()
        self._taken: list[Box] = []
        stops = sum(len(lane.marks) for lane in chart.lanes)
        self._radius = min(4.5, max(1.2, 70 / math.sqrt(stops + 1)))
        self.pen = Pen(width, height, tone("land"))
        self._draw_lines()
        self._draw_stops()
        self._draw_places()
        self._draw_margins()

    def _place(self, points: Path | Spot) -> Points:
        placed: Points = (np.reshape(points, (-1, 2)) - self._middle) * self._scale + self._size / 2
        return placed

    def _lines(self, paths: list[Path], colour: str, width: float) -> None:
        for line in simplify([self._place(path) for path in paths if path], 0.3):
            self.pen.line(line.ravel().tolist(), colour, width)

    def _draw_lines(self) -> None:
        for paths, width in zip(self._chart.roads, _ROAD_WIDTHS, strict=False):
            self._lines(paths, tone("road"), width)
        width = max(0.5, self._radius / 2)
        for lane in self._chart.lanes:
            self._lines([lane.driven], faded(colour_of(lane), 0.4), width)
        for lane in self._chart.lanes:
            self._lines([lane.ahead], colour_of(lane), width)

    def _draw_stops(self) -> None:
        covering = list(SIGNS)
        marks = [(mark, lane) for lane in self._chart.lanes for mark in lane.marks if mark.spot]
        marks.sort(key=lambda pair: covering.index(pair[0].look))
        spots = self._place([each for mark, _ in marks for each in mark.spot or ()]).tolist()
        troubles = sum(bool(SIGNS[mark.look].glyph) for mark, _ in marks)
        for (mark, lane), (x, y) in zip(marks, spots, strict=True):
            loud = SIGNS[mark.look].glyph
            radius = (7.5 if troubles <= 60 else self._radius + 1) if loud else self._radius
            self.pen.sign(x, y, radius, mark.look, colour_of(lane))
        for depot in self._chart.depots:
            x, y = self._place(depot.spot)[0]
            self._take(x, y, 18, 18)
        for (mark, lane), (x, y) in reversed(list(zip(marks, spots, strict=True))):
            if self._chart.one_route and self._take(x, y, 1.8 * _NUMBERED, 1.8 * _NUMBERED):
                self.pen.sign(x, y, _NUMBERED, mark.look, colour_of(lane), str(mark.number))
        if len(spots) <= _MOST_KEPT_CLEAR:
            self._taken += [(x - 5, y - 5, x + 5, y + 5) for x, y in spots]

    def _draw_places(self) -> None:
        for name, spot in self._chart.depots:
            x, y = self._place(spot)[0]
            self.pen.box((x - 9.5, y - 9.5, x + 9.5, y + 9.5), tone("paper"), 4)
            self.pen.box((x - 8, y - 8, x + 8, y + 8), tone("ink"), 3)
            self.pen.text(x, y, "D", 11, tone("paper"), anchor="mm", bold=True)
            self._label(name[:30], x, y, 12, tone("ink"))
        shown = 0
        for name, spot in self._chart.towns:
            if shown < _MOST_TOWNS:
                x, y = self._place(spot)[0]
                shown += self._label(name[:30], x, y, 12, tone("muted"))

    def _label(self, text: str, x: float, y: float, size: int, colour: str) -> bool:
        """Beside the point, where there is room."""
        width = width_of(text, size)
        aside = width / 2 + 13
        for right, down in ((aside, 0), (-aside, 0), (0, -19), (0, 19), (aside + 16, 0), (-aside - 16, 0)):
            if self._take(x + right, y + down, width + 4, size + 4):
                self.pen.text(x + right, y + down, text, size, colour, anchor="mm", halo=tone("land"))
                return True
        return False

    def _take(self, x: float, y: float, width: float, height: float) -> bool:
        """Whether that room was free, and on the map."""
        left, top, right, bottom = box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
        if left < 0 or top < 0 or right > self._size[0] or bottom > self._size[1] - 24:
            return False
        if any(
            left < east and right > west and top < south and bottom > north
            for west, north, east, south in self._taken
        ):
            return False
        self._taken.append(box)
        return True

    def _draw_margins(self) -> None:
        (width, height), muted, land = self._size, tone("muted"), tone("land")
        km, words = round_length(0.11 / self._scale)
        end, y = 14 + km * 1000 * self._scale, height - 12
        self.pen.line([14, y - 5, 14, y, end, y, end, y - 5], muted, 1)
        self.pen.text(end + 6, y - 2, words, 11, muted, halo=land)
        self.pen.text(width - 10, y - 2, self._chart.credit, 11, muted, anchor="rm", halo=land)
