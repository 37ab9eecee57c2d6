"""A route drawn to scale as SVG, north up, in black and white. It never holds users' text."""

import math
from collections.abc import Callable, Iterable

from dispatch.sheets.model import Point, Sheet

WIDTH, HEIGHT = 300, 170
_MARGIN = 20
_SHORT_ROUTE = 25
_NUDGES = [(far * math.cos(turn), far * math.sin(turn)) for far in (10, 15) for turn in range(12)]
_KM_PER_DEGREE = 111.2
_SMALLEST_SPAN_KM = 0.2
_SMALLEST_SHARE = 0.45  # of the scale that the stops would have alone, before the depot is put off the map

Spot = tuple[float, float]


def sketch(sheet: Sheet) -> str:
    depot = sheet.depot_point
    located = {line.label: line.point for line in sheet.lines if line.point}
    doors = [line.point for line in sheet.lines if line.point and line.delivery_id] or [depot]
    place, scale = _projection([depot, *located.values()])
    close_place, close_scale = _projection(doors)
    if len(doors) > 10 and scale < close_scale * _SMALLEST_SHARE:
        place, scale = close_place, close_scale

    from_depot, to_an_end = "S" not in located, sheet.returns or "E" in located
    path = [place(point) for point in (*[depot] * from_depot, *located.values(), *[depot] * sheet.returns)]
    outside = [not (0 < x < WIDTH and 0 < y < HEIGHT) for x, y in path]
    spots = [_within_frame(spot) for spot in path]
    legs = {True: "", False: ""}
    for leg in range(1, len(spots)):
        dashed = outside[leg - 1] or outside[leg] or (to_an_end and leg == len(spots) - 1)
        legs[dashed] += "M{:.0f} {:.0f} {:.0f} {:.0f}".format(*spots[leg - 1], *spots[leg])
    x, y = _within_frame(place(depot))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" text-anchor="middle" '
        'font-family="Arial,Liberation Sans,DejaVu Sans,Libertinus Serif" font-size="7">'
        f'<path d="{legs[False]}" stroke="#555" stroke-linecap="round"/>'
        f'<path d="{legs[True]}" stroke="#888" stroke-width=".7" stroke-dasharray="3 2"/>'
        + _markers(zip(located, spots[from_depot:], strict=False), (x, y))
        + f'<rect x="{x - 6:.0f}" y="{y - 6:.0f}" width="12" height="12"/>'
        f'<text x="{x:.0f}" y="{y + 2.5:.1f}" fill="#fff" font-weight="bold">D</text>'
        f"{_scale_bar(scale)}</svg>"
    )


def _projection(points: list[Point]) -> tuple[Callable[[Point], Spot], float]:
    """A mapping that fits the points into the frame, and its units per kilometre."""
    origin = points[0]
    shrink = math.cos(math.radians(origin.lat))

    def flat(point: Point) -> Spot:
        east = math.remainder(point.lon - origin.lon, 360)
        return east * shrink * _KM_PER_DEGREE, (origin.lat - point.lat) * _KM_PER_DEGREE

    xs, ys = zip(*map(flat, points), strict=True)
    scale = min(
        (WIDTH - 2 * _MARGIN) / max(max(xs) - min(xs), _SMALLEST_SPAN_KM),
        (HEIGHT - 2 * _MARGIN) / max(max(ys) - min(ys), _SMALLEST_SPAN_KM),
    )
    middle_x, middle_y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2

    def place(point: Point) -> Spot:
        x, y = flat(point)
        return WIDTH / 2 + (x - middle_x) * scale, HEIGHT / 2 + (y - middle_y) * scale

    return place, scale


def _within_frame(spot: Spot) -> Spot:
    """A far point goes to the edge, in its true direction."""
    x, y = spot[0] - WIDTH / 2, spot[1] - HEIGHT / 2
    excess = max(1, abs(x) / (WIDTH / 2 - 8), abs(y) / (HEIGHT / 2 - 8))
    return round(WIDTH / 2 + x / excess), round(HEIGHT / 2 + y / excess)


def _markers(stops: Iterable[tuple[str, Spot]], depot: Spot) -> str:
    """A numbered ring on each stop that has room. Others get a dot, and on a short route a ring beside it."""
    ordered = sorted(
        stops, key=lambda stop: (stop[0] not in ("S", "E", "1"), stop[0][-1] != "0", stop[0][-1] != "5")
    )
    short = len(ordered) <= _SHORT_ROUTE
    taken = {"D": depot}

    def free(spot: Spot) -> bool:
        return all(math.dist(spot, other) >= (13 if short else 24) for other in taken.values())

    for label, spot in ordered:
        if free(spot):
            taken[label] = spot
    dots = rings = numbers = ""
    for label, (x, y) in ordered:
        if label not in taken:
            dots += f'<circle cx="{x}" cy="{y}" r="1.6"/>'
            beside = (_within_frame((x + right, y + down)) for right, down in _NUDGES * short)
            if not (room := next(filter(free, beside), None)):
                continue
            taken[label] = room
            dots += f'<path d="M{x} {y} {room[0]} {room[1]}" stroke="#999" stroke-width=".4"/>'
        x, y = taken[label]
        rings += f'<circle cx="{x}" cy="{y}" r="{6 if len(label) < 3 else 7.5}"/>'
        numbers += f'<text x="{x}" y="{y + 2.5}">{label}</text>'
    return f'{dots}<g fill="#fff" stroke="#000" stroke-width=".8">{rings}</g>{numbers}'


def _scale_bar(scale: float) -> str:
    longest = 50 / scale
    power = 10.0 ** math.floor(math.log10(longest))
    km = max(step * power for step in (1, 2, 5) if step * power <= longest or step == 1)
    label = f"{km:g} km" if km >= 1 else f"{km * 1000:g} m"
    return (
        f'<path d="M6 {HEIGHT - 8}v3h{km * scale:.1f}v-3M{WIDTH - 9} 24v-11m-2 4 2-4 2 4" '
        'fill="none" stroke="#555" stroke-width=".7"/>'
        f'<g fill="#555"><text x="{6 + km * scale / 2:.0f}" y="{HEIGHT - 8}">{label}</text>'
        f'<text x="{WIDTH - 9}" y="11">N</text></g>'
    )
