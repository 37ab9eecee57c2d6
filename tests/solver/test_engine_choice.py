"""Each case runs in a process of its own, since what is imported and compiled stays for a process's life."""

import os
import shutil
import subprocess
import sys

import pytest

from solver.search.compile import cache

PLAN = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))
from solver.solve import solve
from tests.solver.days import random_day
solution = solve(random_day(0, 12, 2, set()), engine=sys.argv[1], iterations=200)
print(solution.engine, len(solution.unassigned), solution.note)
"""


def plan(engine, *missing, **environment):
    command = [sys.executable, "-c", PLAN, engine, *missing]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
    return done.stdout or done.stderr


@pytest.mark.parametrize(
    ("missing", "engine"), [((), "search"), (("numba",), "ortools"), (("numba", "ortools"), "savings")]
)
def test_auto_takes_the_best_engine_that_can_be_imported(missing, engine):
    assert plan("auto", *missing).startswith(f"{engine} 0 ")


def test_an_engine_asked_for_by_name_is_never_replaced():
    assert "The search engine cannot be loaded" in plan("search", "numba")


def test_a_damaged_cache_is_compiled_again_while_a_small_day_is_planned_at_once(tmp_path):
    copy = shutil.copytree(cache.cache_folder(), tmp_path / "search" / cache.cache_folder().name)
    smallest, *sound = sorted(copy.rglob("*.nbc"), key=lambda file: file.stat().st_size)
    smallest.write_bytes(b"damaged")
    written = [file.stat().st_mtime_ns for file in sound]
    first = plan("auto", ROUTE_CACHE=str(tmp_path))
    assert first.startswith("ortools 0 The cache of the compiled search was damaged")
    assert plan("search", ROUTE_CACHE=str(tmp_path)).startswith("search 0 ")
    assert plan("auto", ROUTE_CACHE=str(tmp_path)) == "search 0 None\n"
    assert smallest.read_bytes() != b"damaged"
    assert [file.stat().st_mtime_ns for file in sound] == written


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    answer = plan("auto", ROUTE_CACHE=str(tmp_path / "file" / "cache"))
    assert answer.startswith(f"ortools 0 {tmp_path / 'file' / 'cache'} cannot be written")
