"""A route drawn to scale as SVG, north up, in black and white. It holds numbers only, never users' text."""

import math
from collections.abc import Callable, Iterable

from dispatch.sheets.model import Point, Sheet

WIDTH, HEIGHT = 300, 170
_MARGIN = 20
_KM_PER_DEGREE = 111.2
_SMALLEST_SPAN_KM = 0.2
_SMALLEST_SHARE = 0.45  # of the scale that the stops would have alone, before the depot is put off the map

Spot = tuple[float, float]


def sketch(sheet: Sheet) -> str:
    depot = sheet.depot_point
    located = [(line.position, line.point) for line in sheet.lines if line.point]
    doors = [line.point for line in sheet.deliveries if line.point] or [depot]
    place, scale = _projection([depot, *(point for _, point in located)])
    close_place, close_scale = _projection(doors)
    if len(doors) > 10 and scale < close_scale * _SMALLEST_SHARE:
        place, scale = close_place, close_scale

    path = [place(point) for point in (depot, *(point for _, point in located), *[depot] * sheet.returns)]
    outside = [not (0 < x < WIDTH and 0 < y < HEIGHT) for x, y in path]
    spots = [_within_frame(spot) for spot in path]
    legs = {True: "", False: ""}
    for leg in range(1, len(spots)):
        dashed = outside[leg - 1] or outside[leg] or leg > len(located)
        legs[dashed] += "M{:.0f} {:.0f} {:.0f} {:.0f}".format(*spots[leg - 1], *spots[leg])
    x, y = spots[0]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" text-anchor="middle" '
        'font-family="Arial,Liberation Sans,DejaVu Sans,Libertinus Serif" font-size="7">'
        f'<path d="{legs[False]}" stroke="#555" stroke-linecap="round"/>'
        f'<path d="{legs[True]}" stroke="#888" stroke-width=".7" stroke-dasharray="3 2"/>'
        + _markers(zip((position for position, _ in located), spots[1:], strict=False), spots[0])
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


def _markers(stops: Iterable[tuple[int, Spot]], depot: Spot) -> str:
    """A numbered ring for each stop that has room for one, and a dot for the others."""
    ordered = sorted(stops, key=lambda stop: (stop[0] != 1, stop[0] % 10 != 0, stop[0] % 5 != 0))
    spacing = 13 if len(ordered) <= 40 else 24
    taken = [depot]
    dots = rings = numbers = ""
    for position, (x, y) in ordered:
        if all(math.dist((x, y), other) >= spacing for other in taken):
            taken.append((x, y))
            rings += f'<circle cx="{x}" cy="{y}" r="{6 if position < 100 else 7.5}"/>'
            numbers += f'<text x="{x}" y="{y + 2.5}">{position}</text>'
        else:
            dots += f'<circle cx="{x}" cy="{y}" r="1.6"/>'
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
