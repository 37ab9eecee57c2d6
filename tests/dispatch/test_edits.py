"""What an edit merges, what it leaves alone, and what its reply says."""

import json

import pytest

from dispatch.core.errors import DispatchError
from dispatch.office.preferences import update_settings
from tests.dispatch.day.days import DATE, Office, at, van

EVERY_DAY = {"weekdays": "daily"}
FULL_ORDER = {
    "address": "Mill Lane 3",
    "customer": "Inn",
    "weight_kg": 4.5,
    "skills": ["cold"],
    "ready_at": "07:00",
    "windows": ["09:00-10:00", "23:30-00:30"],
    "amounts": {"m3": 0.4},
    "collect": {"units": 2},
    "details": {"Floor": "3"},
    "preferred_vehicle_id": "V2",
    **at(1, 0),
}


@pytest.fixture
def office(empty_desk):
    office = Office(empty_desk)
    office.set_up([van("V1", driver="Ana", skills=["cold"]), van("V2")], [])
    return office


def save(office, **fields):
    return office.save_deliveries(date=DATE, deliveries=[{"id": "A", **fields}])


def order(office):
    return office.list_deliveries(date=DATE).deliveries[0]


def save_regular(office, **fields):
    return office.save_standing_orders(orders=[{"id": "R", **fields}])


def regulars(office):
    return office.list_deliveries(date=DATE, standing=True).deliveries


def changes(saved):
    return [(each.field, each.before, each.after) for each in saved.differences or ()]


def as_json(rows, *, nulls=False):
    return [json.loads(row.model_dump_json(exclude_none=not nulls)) for row in rows]


class TestMerging:
    def test_a_label_in_another_letter_case_replaces_the_stored_one(self, office):
        save(office, details={"Floor": "2", "Gate": "B"})
        save(office, details={"floor": "3"})
        assert office.record("A").details == {"Gate": "B", "floor": "3"}

    @pytest.mark.parametrize("field", ["details", "office_details"])
    @pytest.mark.parametrize("nothing", ["", None])
    def test_keys_are_merged_and_one_can_be_removed(self, office, field, nothing):
        save(office, **{field: {"Floor": "3", "COD": "9"}})
        saved = save(office, **{field: {"Door code": "1942", "COD": nothing}})
        assert getattr(order(office), field) == {"Floor": "3", "Door code": "1942"}
        assert changes(saved) == [(f"{field}.COD", "9", None), (f"{field}.Door code", None, "1942")]
        save(office, clear=[field])
        assert getattr(order(office), field) is None

    def test_merging_cannot_pass_the_limit_on_keys(self, office):
        save(office, details={f"k{n}": "x" for n in range(500)})
        with pytest.raises(DispatchError, match="501 keys"):
            save(office, details={"one more": "x"})

    def test_skip_dates_are_merged_and_one_can_be_removed(self, office):
        save_regular(office, **EVERY_DAY, skip_dates=["2027-12-24"])
        saved = save_regular(office, skip_dates=["2027-12-31", "2027-05-01"])
        assert changes(saved) == [("skip_dates", ["2027-12-24"], ["2027-05-01", "2027-12-24", "2027-12-31"])]
        saved = save_regular(office, unskip_dates=["2027-12-24"])
        assert saved.summary == "Changed standing order R: skip dates now without 2027-12-24"
        assert regulars(office)[0]["skip_dates"] == ["2027-05-01", "2027-12-31"]
        with pytest.raises(DispatchError, match="also given in skip_dates"):
            save_regular(office, skip_dates=["2027-05-01"], unskip_dates=["2027-05-01"])
        save_regular(office, clear=["skip_dates"])
        assert "skip_dates" not in regulars(office)[0]

    def test_an_imported_list_of_regulars_is_as_the_sheet_says(self, office):
        header = "id,address,weekdays,skip_dates,details.Floor,details.Gate\n"
        for cells in ("2027-12-24;2027-12-31,3,Blue", "2027-12-31;2027-05-01,4,"):
            office.import_table(kind="standing_orders", content=f"{header}R,Mill Lane 3,Mon,{cells}")
        (row,) = regulars(office)
        assert (row["skip_dates"], row["details"]) == (["2027-05-01", "2027-12-31"], {"Floor": "4"})


class TestReplies:
    def test_one_orders_changes_are_listed_and_named(self, office):
        assert save(office, weight_kg=4, window_end="12:00").differences is None
        edit = {"id": "A", "weight_kg": 9.5, "window_start": "9:00", "ready_at": "7:30"}
        trial = office.save_deliveries(date=DATE, deliveries=[edit], dry_run=True)
        saved = office.save_deliveries(date=DATE, deliveries=[edit])
        assert changes(saved) == changes(trial)
        assert changes(saved) == [
            ("weight_kg", 4, 9.5),
            ("windows", ["by 12:00"], ["09:00-12:00"]),
            ("ready_at", None, "07:30"),
        ]
        assert saved.summary.startswith(f"Changed delivery A on {DATE}: weight from 4 kg to 9.5 kg; window")
        assert office.list_activity().events[0].summary == saved.summary
        assert changes(save(office, status="cancelled")) == [("status", "pending", "cancelled")]

    def test_a_large_save_lists_only_its_first_changes(self, office):
        for units in (1, 2):
            saved = office.save_deliveries(
                date=DATE, deliveries=[{"id": n, "units": units} for n in range(50)]
            )
        assert (saved.updated, len(saved.differences), saved.more_differences) == (50, 20, True)
        assert "units" not in saved.summary

    def test_vehicles_depots_and_locations_say_what_changed(self, office):
        saved = office.save_vehicles(vehicles=[{"id": "V1", "date": DATE, "driver": "Ben", "active": False}])
        assert changes(saved) == [("active", True, False), ("driver", "Ana", "Ben")]
        assert {each.date for each in saved.differences} == {DATE}
        saved = office.save_vehicles(vehicles=[{"id": "V1", "speed_factor": 0.8}])
        assert saved.summary == "Changed vehicle V1: speed factor from 1 to 0.8"
        assert changes(office.save_depots(depots=[{"id": "HUB", "name": "Yard"}])) == [("name", None, "Yard")]
        save(office, lat=0.5, lon=30.01)
        saved = office.set_location(delivery_id="A", location="0.51, 30.01")
        assert changes(saved) == [("lat", 0.5, 0.51)]
        assert saved.summary == "Located A at 0.51, 30.01 instead of 0.5, 30.01"


class TestRowsPassedBack:
    @pytest.mark.parametrize("nulls", [False, True])
    def test_listed_orders_change_nothing(self, office, nulls):
        shipment = {"id": "B", "pickup_lat": 0.5, "pickup_lon": 30.02, "window_start": "08:30", **at(2, 0)}
        office.save_deliveries(
            date=DATE, deliveries=[{"id": "A", **FULL_ORDER}, shipment, {"id": "C", **at(3, 0)}]
        )
        office.plan_routes(date=DATE, engine="savings")
        office.update_delivery_status(delivery_id="C", status="cancelled", date=DATE)
        revision = office.desk.revision(DATE)
        rows = as_json(office.list_deliveries(date=DATE).deliveries, nulls=nulls)
        assert office.save_deliveries(deliveries=rows).unchanged == 3
        assert office.desk.revision(DATE) == revision

    def test_the_row_of_an_order_that_has_moved_changes_nothing(self, office, clock):
        clock.set(f"{DATE} 06:00")
        save(office, **FULL_ORDER)
        office.move_delivery(delivery_id="A", date=DATE, to_date="2026-09-08")
        rows = as_json(office.list_deliveries(date=DATE, until="2026-09-08").deliveries)
        assert [row["status"] for row in rows] == ["moved", "pending"]
        assert office.save_deliveries(deliveries=rows).unchanged == 2

    def test_only_what_was_edited_in_a_row_is_stored(self, office):
        save(office, **FULL_ORDER)
        (row,) = as_json([order(office)])
        saved = office.save_deliveries(deliveries=[row | {"address": "Quay 40", "window_end": "01:00"}])
        assert [each.field for each in saved.differences] == ["address", "lat", "lon", "windows"]
        update_settings(office.desk, service_min=8)
        assert (order(office).service_min, order(office).lat) == (8, None)

    def test_a_field_that_is_only_listed_is_named_and_a_misspelt_one_refused(self, office):
        save(office)
        assert "ignored them: status, vehicle_id" in save(office, vehicle_id="V2", status="moved").notes[0]
        with pytest.raises(DispatchError, match="Did you mean 'phone'"):
            save(office, attempt=1, phnoe="555")

    def test_a_listed_regular_changes_nothing_even_if_its_usual_vehicle_has_gone(self, office):
        save_regular(office, **FULL_ORDER, **EVERY_DAY, skip_dates=["2027-12-24"])
        office.remove_records(kind="vehicles", ids=["V2"])
        rows = json.loads(office.list_deliveries(date=DATE, standing=True).model_dump_json())["deliveries"]
        assert office.save_standing_orders(orders=rows).unchanged == 1

    @pytest.mark.parametrize("date", [None, DATE])
    def test_listed_vehicles_and_depots_change_nothing(self, office, date):
        office.save_vehicles(vehicles=[{"id": "V1", "date": DATE, "shift_end": "19:00", "driver": "Ben"}])
        office.mark_vehicle_out_of_service(vehicle_id="V2", date=DATE)
        listing = office.list_vehicles(date=date)
        assert not listing.vehicles[1].active
        rows = as_json(listing.vehicles)
        assert office.save_vehicles(vehicles=rows).unchanged == 2
        assert office.save_depots(depots=as_json(listing.depots)).unchanged == 1


@pytest.mark.parametrize("kind", ["standing_orders", "deliveries"])
class TestAChosenLocation:
    CHOSEN = 0.52, 30.03

    @pytest.fixture
    def bring(self, office, kind):
        def bring(address, point="0.5,30.01", name="R"):
            content = f"id,customer,address,lat,lon,weekdays\n{name},Inn,{address},{point},daily"
            one_date = {"date": DATE, "answers": {"repeated": "same"}} if kind == "deliveries" else {}
            office.import_table(kind=kind, content=content, **one_date)

        return bring

    def choose(self, office, point=CHOSEN):
        office.plan_routes(date=DATE, engine="savings")
        office.set_location(delivery_id=order(office).id, location="{}, {}".format(*point), date=DATE)

    def points(self, office):
        return {
            (order(office).lat, order(office).lon),
            *((row["lat"], row["lon"]) for row in regulars(office)),
        }

    @pytest.mark.parametrize("point", ["0.5,30.01", ","])
    @pytest.mark.parametrize("name", ["R", ""])
    def test_stays_when_the_list_comes_again_or_mends_the_spelling(self, office, bring, point, name):
        bring("Mil Lane 3", point, name)
        self.choose(office)
        for address in ("Mil Lane 3", "Mill Lane 3", "Mill Lane 3"):
            bring(address, point, name)
            assert (self.points(office), order(office).address) == ({self.CHOSEN}, address)

    def test_stays_when_a_save_mends_the_spelling(self, office, bring, kind):
        bring("Mil Lane 3")
        self.choose(office)
        mend = {"id": "R", "address": "Mill Lane 3"}
        (save if kind == "deliveries" else save_regular)(office, **mend)
        assert self.points(office) == {self.CHOSEN}

    def test_gives_way_to_a_new_point_in_the_list_and_to_another_choice(self, office, bring):
        bring("Mill Lane 3")
        self.choose(office)
        self.choose(office, (0.5, 30.01))
        assert self.points(office) == {(0.5, 30.01)}
        bring("Mill Lane 3", "0.49,30.0")
        assert self.points(office) == {(0.49, 30.0)}
