from itertools import pairwise

import numpy as np
import pytest

from solver.roads.coordinates import decode_polyline
from solver.roads.paths import PathCache
from solver.roads.router import RoadError

DEPOT, ISLAND = (0.0, 0.0), (5.0, 5.0)
COURSES = [[DEPOT, *((n / 100, -van / 10) for n in range(1, 31)), DEPOT] for van in range(1, 9)]


class Corners:
    """A router whose every leg goes north or south first, and then east or west."""

    def __init__(self, answers=1000):
        self.requests, self.answers = 0, answers

    def drive(self, points, pulse):
        self.requests += 1
        if self.requests > self.answers:
            raise RoadError
        if list(ISLAND) not in points:
            return [np.array([start, (end[0], start[1]), end]) for start, end in pairwise(points)]
        return None


def fetched(folder, courses, router):
    """As a new process would have them."""
    cache = PathCache(router, folder / "paths", "test")
    cache.fetch(courses, lambda: None)
    return cache.known(courses)


def test_a_polyline_is_decoded():
    """The example of the format's description, which has five decimals where OSRM is asked for six."""
    points = decode_polyline("_p~iF~ps|U_ulLnnqC_mqNvxq`@") * 10
    assert points == pytest.approx(np.array([[38.5, -120.2], [40.7, -120.95], [43.252, -126.453]]))


def test_a_day_takes_few_requests_and_another_process_none(tmp_path):
    first, second = Corners(), Corners()
    fetched(tmp_path, COURSES, first)
    leg = fetched(tmp_path, COURSES, second)[7][0]
    assert leg[1:-1].tolist() == [[0, 0], [0.01, 0], [0.01, -0.8]]
    assert (first.requests, second.requests) == (3, 0)


def test_only_a_changed_route_is_asked_for(tmp_path):
    fetched(tmp_path, COURSES, Corners())
    known = fetched(tmp_path, [*COURSES[:7], COURSES[7][::-1]], router := Corners())
    assert router.requests == 1
    assert all(leg is not None for legs in known for leg in legs)


def test_a_stop_without_a_road_costs_only_its_own_legs_and_is_not_asked_about_again(tmp_path):
    course = [*COURSES[0][:10], ISLAND, *COURSES[0][10:]]
    for router in (Corners(), Corners(answers=0)):
        (legs,) = fetched(tmp_path, [course], router)
        assert [number for number, leg in enumerate(legs) if len(leg) == 2] == [9, 10]


def test_what_came_before_a_failure_is_kept(tmp_path):
    with pytest.raises(RoadError):
        fetched(tmp_path, COURSES, Corners(answers=1))
    assert len(fetched(tmp_path, COURSES[:3], Corners(answers=0))) == 3


def test_a_damaged_file_or_a_folder_that_cannot_be_written_costs_only_speed(tmp_path):
    fetched(tmp_path, COURSES, Corners())
    (file,) = (tmp_path / "paths").iterdir()
    file.write_bytes(file.read_bytes()[:500])
    for folder in (tmp_path, file):
        assert len(fetched(folder, COURSES, Corners())[0][0]) == 5
