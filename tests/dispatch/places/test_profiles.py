"""Each vehicle on its own roads, in a town whose direct street to each door has one obstacle."""

import json
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.osrm_server import serving
from data.records.fleet import all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.views.route_view import Course
from dispatch.drawing.tracing import trace
from dispatch.places.map_files import EXTRACT, maps_folder
from dispatch.places.profiles import Profile, profile_of
from tests.dispatch.day.days import DATE, NEXT, Office, at, route_id, van
from tests.tiny_map import MapWriter

OBSTACLES = {
    "bridge": {"maxheight": "2.2"},
    "tunnel": {"maxheight": "9'10\""},
    "weak": {"maxweight": "7.5"},
    "ban": {"hgv": "no"},
    "path": {"highway": "footway"},
    "lane": {"highway": "cycleway"},
}
FLEET = {name: {"profile": name} for name in ("van", "car", "truck", "bicycle", "foot")}


def point(east_km, north_km=0):
    return tuple(round(each, 7) for each in at(east_km, north_km).values())


def door(name):
    return point(2 * list(OBSTACLES).index(name), 0.2)


def order(name, **fields):
    return {"id": name, "lat": door(name)[0], "lon": door(name)[1]} | fields


@pytest.fixture(scope="session")
def town_home(tmp_path_factory):
    """From the main street, each door is 0.2 km by its obstacle and 1.2 km round it. A trail leads south."""
    pytest.importorskip("osrm")
    town, street, home = (
        MapWriter(),
        {"highway": "residential", "name": "High St"},
        tmp_path_factory.mktemp("town"),
    )
    town.way([point(half / 2) for half in range(24)], street)
    for number, tags in enumerate(OBSTACLES.values()):
        east = 2 * number
        town.way([point(east), point(east, 0.19)], street | tags)
        town.way([point(east, 0.19), point(east, 0.2), point(east + 0.5, 0.2), point(east + 0.5)], street)
    town.way([point(0), point(0, -1.5)], {"highway": "path"})
    with Desk.open(home / "routedesk.db", sample=False) as desk:
        office = Office(desk)
        office.save_depots(depots=[{"id": "HUB", **at(0)}])
        office.save_vehicles(vehicles=[van(name, **fields) for name, fields in FLEET.items()])
        office.build_map(path=str(town.write(home / "town.osm.pbf")))
    return home


@pytest.fixture
def town(town_home, database, clock):
    clock.set(f"{DATE} 06:00")
    shutil.copytree(town_home, database.parent)
    with Desk.open(database, clock=clock) as desk:
        yield Office(desk)


def graphs(office):
    return sorted(each.name for each in maps_folder(office.desk).glob("map-*/graphs/*"))


def first_leg(office, vehicle_id):
    return office.route(vehicle_id).stops[0].leg_km


def test_each_profile_passes_only_the_obstacles_that_admit_it(town):
    def passes(name, profile):
        foot_of_it = point(2 * list(OBSTACLES).index(name))
        (traced,) = trace(town.desk, [Course((foot_of_it, door(name)), profile)]).traces
        assert traced.streets
        return traced.line[:, 1].max() - foot_of_it[1] < 1e-4

    profiles = {name: Profile(name) for name in FLEET} | {"3 m van": Profile("van", 3.0)}
    assert {key: [name for name in OBSTACLES if passes(name, each)] for key, each in profiles.items()} == {
        "car": ["bridge", "tunnel", "weak", "ban"],
        "van": ["tunnel", "weak", "ban"],
        "3 m van": ["weak", "ban"],
        "truck": [],
        "bicycle": list(OBSTACLES),
        "foot": ["bridge", "tunnel", "weak", "ban", "path"],
    }


@pytest.mark.parametrize("engine", ["search", "savings", "ortools"])
def test_one_plan_sends_a_van_round_a_low_bridge_and_a_car_under_it(town, engine):
    orders = [order("bridge", id=name, customer=name, pinned_vehicle_id=name) for name in FLEET]
    town.save_deliveries(date=DATE, deliveries=orders)
    assert town.plan(engine=engine, iterations=200, traffic_factor=2).totals.assigned == 5
    legs = {"car": 0.2, "van": 1.2, "truck": 1.2, "bicycle": 0.2, "foot": 0.2}
    assert {name: first_leg(town, name) for name in FLEET} == pytest.approx(legs, abs=0.02)
    assert (town.etas("foot")["foot"], town.etas("van")["van"]) == ("08:02", "08:06")
    town.report("car", at="08:10", now="08:10")
    town.report("van", at="08:20", now="08:20")
    assert (first_leg(town, "car"), first_leg(town, "van")) == pytest.approx((0.2, 1.2), abs=0.02)


def test_a_door_that_only_vehicles_too_small_can_reach_names_those_without_a_road(town):
    town.save_vehicles(vehicles=[{"id": name, "capacity_kg": 20} for name in ("bicycle", "foot")])
    hut = {"id": "hut", "address": "Hut", "weight_kg": 90, **at(0, -1.5)}
    town.save_deliveries(date=DATE, deliveries=[order("ban", pinned_vehicle_id="van"), hut])
    assert town.plan().unassigned[0].reason == (
        "No road that is open to car, truck, van leads to Hut and back, and no other vehicle can take it."
    )
    options = town.evaluate_insertion(date=DATE, delivery_id="hut").options
    assert {each.added_km for each in options if "no road" in each.why_not} == {0}


def test_the_days_of_a_period_have_vehicles_on_other_roads(town):
    days = {"van": ["mon"], "car": ["tue"], "truck": ["sun"], "bicycle": ["sun"], "foot": ["sun"]}
    town.save_vehicles(vehicles=[{"id": name, "weekdays": own} for name, own in days.items()])
    town.save_deliveries(
        date=DATE, deliveries=[order("bridge"), order("bridge", id="free", customer="Free", latest_date=NEXT)]
    )
    town.save_deliveries(date=NEXT, deliveries=[order("bridge", id="second")])
    plan = town.plan(until=NEXT, engine="search", iterations=200)
    assert [day.totals.distance_km for day in plan.days] == pytest.approx([2.4, 0.4], abs=0.05)


def test_an_insertion_is_priced_on_each_vehicles_roads(town):
    options = town.evaluate_insertion(date=DATE, new_delivery=order("bridge"), limit=5).options
    added = {option.vehicle_id: option.added_km for option in options}
    assert added == pytest.approx(
        {"car": 0.4, "van": 2.4, "truck": 2.4, "bicycle": 0.4, "foot": 0.4}, abs=0.05
    )


def test_a_door_that_only_a_trail_reaches_goes_to_a_walker_without_a_warning(town):
    town.save_vehicles(vehicles=[{"id": "bicycle", "active": False}])
    table = "id,lat,lon\nhut,{},{}\n".format(*point(0, -1.5))
    assert town.import_table(content=table, date=DATE).notes == []
    assert [route.vehicle_id for route in town.plan().routes] == ["foot"]


def test_sizes_that_the_same_roads_admit_share_a_graph(town):
    town.save_deliveries(date=DATE, deliveries=[order("bridge")])
    town.by_hand(van=["bridge"])
    before = graphs(town)
    town.save_vehicles(vehicles=[{"id": "van", "height_m": 2.2, "gross_weight_t": 5}])
    assert (first_leg(town, "van"), graphs(town)) == (pytest.approx(0.2, abs=0.02), before)


def test_a_what_if_builds_the_graph_of_its_vehicle(town):
    town.save_deliveries(date=DATE, deliveries=[order("tunnel", pinned_vehicle_id="van")])
    taller = {"name": "taller", "vehicles": [{"id": "van", "height_m": 3.2}]}
    compared = town.compare_plans(date=DATE, scenarios=[taller], iterations=100)
    kms = compared.unchanged.totals.distance_km, compared.scenarios[0].totals.distance_km
    assert kms == pytest.approx((4.4, 6.4), abs=0.1)


class TestAGraphThatIsNotBuiltYet:
    @pytest.fixture
    def gate(self, town, monkeypatch):
        """It holds each build back until it is set, and counts them."""
        from solver.roads import graph

        gate, contract = threading.Event(), graph.contract
        gate.builds = 0

        def held_back(folder, pulse):
            gate.builds += 1
            while not gate.wait(0.01):
                pulse()
            contract(folder, pulse)

        monkeypatch.setattr(graph, "contract", held_back)
        town.save_vehicles(vehicles=[{"id": "van", "height_m": 3.2}])
        town.save_deliveries(date=DATE, deliveries=[order("tunnel", pinned_vehicle_id="van")])
        return gate

    def test_a_host_is_told_to_try_again_and_the_build_goes_on(self, town, gate):
        town.desk.answer_by = time.perf_counter()
        with pytest.raises(DispatchError, match="cars and vans is still being built"):
            town.plan()
        gate.set()
        town.desk.answer_by = time.perf_counter() + 50
        assert (town.plan().totals.distance_km, gate.builds) == (pytest.approx(6.4, abs=0.1), 1)

    def test_an_edit_that_needs_it_does_not_hold_the_write_lock_meanwhile(self, town, gate):
        def progress(fraction, message):
            if message == "Preparing quick routing for cars and vans":
                writing.add(town.desk.db.writing)
                gate.set()

        writing, town.desk.progress = set(), progress
        town.save_vehicles(vehicles=[{"id": "van", "height_m": 2.6}])
        town.by_hand(van=["tunnel"])
        town.save_vehicles(vehicles=[{"id": "van", "height_m": 3.2}])
        assert (writing, first_leg(town, "van")) == ({False}, pytest.approx(3.2, abs=0.02))

    def test_a_cancel_leaves_nothing_behind(self, town, gate):
        def cancel():
            if gate.builds:
                raise KeyboardInterrupt

        before, town.desk.check_cancelled = graphs(town), cancel
        with pytest.raises(KeyboardInterrupt):
            town.plan()
        assert graphs(town) == before

    def test_two_desks_build_it_once(self, town, gate):
        def plan(_):
            def progress(fraction, message):
                if message.startswith("Waiting for another"):
                    gate.set()

            with Desk.open(town.desk.path, clock=town.desk.clock, progress=progress) as desk:
                return Office(desk).plan(dry_run=True).totals.assigned

        with ThreadPoolExecutor(2) as pool:
            assert (list(pool.map(plan, "ab")), gate.builds) == ([1, 1], 1)


def plan_van_and_walker(office):
    orders = [order("bridge", id=name, customer=name, pinned_vehicle_id=name) for name in ("van", "foot")]
    office.save_deliveries(date=DATE, deliveries=orders)
    return {note.code: note.fact for note in office.plan().notes if note.code != "default_rates"}


def test_a_map_without_its_extract_keeps_its_car_graph_and_says_what_it_lacks(town):
    (folder,) = maps_folder(town.desk).glob("map-*")
    for file in folder.glob("graphs/car-2_2m-*/roads.osrm*"):
        file.rename(folder / file.name)
    shutil.rmtree(folder / "graphs")
    (folder / EXTRACT).unlink()
    notes = plan_van_and_walker(town)
    assert (first_leg(town, "van"), first_leg(town, "foot")) == pytest.approx((0.2, 0.26), abs=0.02)
    assert notes["old_map_for_cars"].endswith("ignored for van.")
    assert "the legs of foot are estimated" in notes["old_map_without_paths"]


def test_a_server_serves_one_profile_and_another_may_be_named(town):
    (folder,) = maps_folder(town.desk).glob("map-*/graphs")
    with serving(next(folder.glob("car-2_2m-*"))) as for_cars, serving(folder / "foot") as for_walkers:
        town.save_vehicles(vehicles=[{"id": "van", "height_m": 2.6}])
        town.update_settings(osrm_url=for_cars)
        assert (plan_van_and_walker(town), first_leg(town, "van")) == ({}, pytest.approx(1.2, abs=0.02))
        town.remove_map()
        assert plan_van_and_walker(town).keys() == {"size_unknown_to_server", "no_server"}
        assert (first_leg(town, "van"), first_leg(town, "foot")) == pytest.approx((0.2, 0.26), abs=0.02)
        town.update_settings(osrm_foot_url=for_walkers)
        assert first_leg(town, "foot") == pytest.approx(0.2, abs=0.02)


def test_a_sheet_and_geojson_follow_the_profile(town):
    plan_van_and_walker(town)
    town.update_settings(navigation="waze")
    sheets = {
        name: town.export_route_sheet(route_id=route_id(name), format="html") for name in ("van", "foot")
    }
    pages = {name: Path(each.path).read_text("utf-8") for name, each in sheets.items()}
    assert ("waze.com" in pages["van"], "travelmode=walking" in pages["foot"]) == (True, True)
    features = json.loads(Path(town.export_day(date=DATE, format="geojson").path).read_bytes())["features"]
    lines = {each["properties"].get("profile"): each["geometry"]["coordinates"] for each in features}
    eastmost = {name: max(lon for lon, _ in lines[name]) for name in ("van", "foot")}
    assert eastmost == pytest.approx({"van": point(0.5)[1], "foot": point(0)[1]}, abs=1e-4)


def test_a_table_of_vehicles_may_say_profiles_and_sizes_in_its_own_words(town):
    table = "Vehicle no,Type,Height (m),Gross weight (kg)\n1,Lorry,3.4 m,7500\n2,Cargo bike,,\n3,On foot,,\n"
    town.import_table(content=table, kind="vehicles")
    read = [profile_of(all_vehicles(town.desk.db)[name]) for name in "123"]
    assert read == [Profile("truck", 3.4, 7.5), Profile("bicycle"), Profile("foot")]
