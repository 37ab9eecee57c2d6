import math
from xml.etree import ElementTree

from dispatch.sheets.sketch import HEIGHT, WIDTH, sketch
from tests.dispatch.sheets.made_up import line, pause, sheet


def labels(made):
    texts = ElementTree.fromstring(sketch(made)).iterfind(".//{*}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in texts}


def test_north_is_up_and_both_axes_have_one_scale_even_across_the_date_line():
    stops = [line(1, point=(60.01, 179.99)), line(2, point=(60, -179.99))]
    at = labels(sheet(stops, depot_point=(60, 179.99)))
    up, right = at["D"][1] - at["1"][1], at["2"][0] - at["D"][0]
    assert up > 50
    assert abs(up - right) <= 2


def test_a_crowded_sketch_numbers_only_what_has_room():
    numbered = {name: spot for name, spot in labels(sheet(120)).items() if name.isdigit()}
    assert "1" in numbered
    assert 8 < len(numbered) < 60
    assert all(math.dist(a, b) > 12 for a in numbered.values() for b in numbered.values() if a != b)


def test_stops_at_one_door_of_a_short_route_each_have_a_number():
    assert {"1", "2", "3"} <= labels(sheet([line(n, point=(14.7, -90.5)) for n in (1, 2, 3)])).keys()


def test_a_far_depot_goes_to_the_edge_and_leaves_the_stops_legible():
    at = labels(sheet(30, depot_point=(13.6, -90.5)))
    assert 0 < at["D"][0] < WIDTH
    assert HEIGHT - 10 < at["D"][1] < HEIGHT
    assert sum(name.isdigit() for name in at) > 12


def test_a_route_from_home_to_home_does_not_start_or_end_at_the_depot():
    home = 14.7, -90.4
    lines = [pause(0, "start", point=home), line(1), pause(2, "end", point=home)]
    made = sheet(lines, returns=False)
    at = labels(made)
    driven, last = (path.get("d") for path in ElementTree.fromstring(sketch(made)).findall("{*}path")[:2])
    start = f"{at['S'][0]:.0f} {at['S'][1] - 2.5:.0f}"
    assert driven.startswith(f"M{start}")
    assert last.endswith(start)
    assert {"D", "E"} <= at.keys()
