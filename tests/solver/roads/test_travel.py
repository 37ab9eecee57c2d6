import os
import weakref
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.model.problem import UNREACHABLE
from solver.roads import shelf
from solver.roads.travel import Roads, RoadTravel

POINTS = [(n / 1000, -1.0) for n in range(200)]
ALL = np.arange(len(POINTS))


def metres(origin, destination):
    return np.where(origin == destination, 0, origin * 1000 + destination)


class Counting:
    """A router whose legs can be worked out from their ends, and differ by direction."""

    def __init__(self):
        self.legs = 0

    def table(self, origins, destinations, pulse):
        self.legs += len(origins) * len(destinations)
        starts, ends = (
            np.array([round(lat * 1000) for lat, _ in points]) for points in (origins, destinations)
        )
        distance = metres(starts[:, None], ends)
        return np.array([distance, distance * 2], np.int32)

    def around(self, point, others, pulse):
        return self.table([point], others, pulse), self.table(others, [point], pulse)


@pytest.fixture
def process(tmp_path):
    """Travel as a new process would have it, and its router."""

    def start(points=POINTS, **options):
        router = Counting()
        return RoadTravel(Roads(router, tmp_path, "test"), points, **options), router

    return start


def test_a_route_costs_its_own_legs_and_not_the_days(process):
    travel, router = process()
    path = np.array([0, 7, 3, 9, 0])
    for _ in range(2):
        assert travel.legs(path[:-1], path[1:])[0].tolist() == [7, 7003, 3009, 9000]
    assert router.legs <= 16


def test_another_process_fetches_nothing_again(process):
    process()[0].legs(ALL[:, None], ALL)
    travel, router = process(POINTS[::-1])
    assert (travel.legs(ALL[:, None], ALL)[0] == metres(ALL[::-1, None], ALL[::-1])).all()
    assert router.legs == 0


@pytest.mark.parametrize("priced_first", [True, False])
def test_one_new_order_costs_one_row_and_one_column(process, priced_first):
    process(POINTS[:-1])[0].legs(ALL[:-1, None], ALL[:-1])
    travel, router = process()
    for route in np.split(ALL, 10) if priced_first else ():
        travel.legs(route, ALL[-1])
        travel.legs(ALL[-1], route)
    assert (travel.legs(ALL[:, None], ALL)[1] == 2 * metres(ALL[:, None], ALL)).all()
    assert router.legs == 2 * 199


def test_traffic_slows_legs_and_never_makes_one_unreachable_or_not(process):
    travel, router = process(traffic_factor=1.25)
    assert [leg.tolist() for leg in travel.legs(ALL[0], ALL[:3])] == [[0, 1, 2], [0, 3, 5]]
    travel, router = process([(80, 0), (81, 0)], traffic_factor=0.5)
    router.table = lambda origins, destinations, pulse: np.full((2, 1, 1), UNREACHABLE, np.int32)
    assert travel.legs(ALL[0], ALL[1])[1] == UNREACHABLE


@pytest.mark.parametrize(
    "harm", [lambda file: file.write_bytes(file.read_bytes()[:500]), lambda file: os.utime(file, (0, 0))]
)
def test_a_damaged_or_old_file_is_only_a_miss(process, tmp_path, harm):
    process()[0].legs(ALL[:, None], ALL)
    harm(next((tmp_path / "legs").iterdir()))
    travel, router = process()
    assert (travel.legs(ALL[:, None], ALL)[0] == metres(ALL[:, None], ALL)).all()
    assert router.legs


def test_a_folder_that_cannot_be_written_costs_only_speed(process, tmp_path):
    (tmp_path / "legs").touch()
    travel, router = process()
    for _ in range(2):
        assert travel.legs(ALL[:, None], ALL)[0][3, 4] == 3004
    assert router.legs == 200 * 200


def test_the_cache_stays_bounded(process, tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_FILES", 5)
    travel, _ = process()
    for place in ALL[:20]:
        travel.legs(place, ALL)
    assert len(list((tmp_path / "legs").iterdir())) == 5


def test_the_cache_stays_bounded_where_a_mapped_file_cannot_be_deleted(process, tmp_path, monkeypatch):
    """As on Windows. The oldest file is mapped by another process all the while."""
    mapped, load, unlink = weakref.WeakValueDictionary(), np.load, Path.unlink

    def noting(path, **options):
        return mapped.setdefault(path, load(path, **options))

    def refusing(path):
        if path in mapped:
            raise PermissionError
        unlink(path)

    monkeypatch.setattr(shelf, "MAX_FILES", 5)
    monkeypatch.setattr(np, "load", noting)
    monkeypatch.setattr(Path, "unlink", refusing)
    travel, _ = process()
    travel.legs(ALL[:1, None], ALL[:2])
    elsewhere = np.load(next((tmp_path / "legs").iterdir()), mmap_mode="r")
    for place in ALL[:20]:
        travel.legs(place, ALL)
    assert len(list((tmp_path / "legs").iterdir())) == 6
    del elsewhere
    travel.legs(ALL[21], ALL)
    assert len(list((tmp_path / "legs").iterdir())) == 5


PLACES = st.lists(st.integers(0, 11), min_size=6, max_size=6).map(np.array)
SHAPES = st.sampled_from(
    [((6,), (6,)), ((6, 1), (6,)), ((1, 6), (6, 1)), ((), (2, 3)), ((6,), ()), ((2, 3), (3,))]
)


@given(st.lists(st.tuples(PLACES, PLACES, SHAPES), max_size=6))
def test_any_series_of_questions_gets_the_routers_legs(tmp_path_factory, questions):
    travel = RoadTravel(Roads(Counting(), tmp_path_factory.mktemp("legs"), "test"), POINTS[:10] + POINTS[:2])
    for *places, shapes in questions:
        origins, destinations = (np.resize(each, shape) for each, shape in zip(places, shapes, strict=True))
        assert np.array_equal(travel.legs(origins, destinations)[0], metres(origins % 10, destinations % 10))
