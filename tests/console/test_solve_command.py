import pytest

from console.cli import main

SQUARE = """NAME: square
DIMENSION: 4
EDGE_WEIGHT_TYPE: EUC_2D
{fields}
NODE_COORD_SECTION
1 0 0
2 0 3
3 4 3
4 4 0
DEMAND_SECTION
1 0
2 5
3 5
4 5
{sections}
DEPOT_SECTION
{depots}
EOF
"""


@pytest.fixture
def solved(tmp_path, capsys):
    def solve(fields, sections="", *options, depots="1"):
        file = tmp_path / "square.vrp"
        file.write_text(SQUARE.format(fields=fields, sections=sections, depots=depots))
        status = main(["solve", str(file), "--iterations", "2000", *options])
        out, error = capsys.readouterr()
        *lines, cost = out.splitlines() or [""]
        return status, [line.split(":")[1].split() for line in lines], cost, error

    return solve


def test_one_line_for_each_vehicle_and_the_cost(solved):
    status, routes, cost, _ = solved("VEHICLES: 3\nCAPACITY: 10")
    assert (status, sorted(map(sorted, routes)), cost) == (0, [[], ["1"], ["2", "3"]], "Cost 18")


def test_windows_and_release_times_decide_the_order_and_the_reload(solved):
    sections = (
        "TIME_WINDOW_SECTION\n1 0 100\n2 0 3\n3 0 7\n4 0 100\n"
        "RELEASE_TIME_SECTION\n1 0\n2 0\n3 0\n4 20\nVEHICLES_RELOAD_DEPOT_SECTION\n1 1"
    )
    assert solved("VEHICLES: 1\nCAPACITY: 15", sections, "--round", "dimacs")[:3] == (
        0,
        [["1", "2", "0", "3"]],
        "Cost 20",
    )


def test_vehicles_keep_to_their_clients_and_capacities(solved):
    sections = "CAPACITY_SECTION\n1 10\n2 5\nVEHICLES_ALLOWED_CLIENTS_SECTION\n1 2 3 4\n2 3"
    _, routes, cost, _ = solved("VEHICLES: 2", sections, "--round", "exact")
    assert (list(map(sorted, routes)), cost) == ([["1", "3"], ["2"]], "Cost 22")


def test_a_client_left_out_is_named(solved):
    status, _, _, error = solved("VEHICLES: 3\nCAPACITY: 10\nVEHICLES_MAX_DURATION: 9")
    assert (status, error) == (2, "routedesk: Clients that are not served: 2.\n")


def test_what_comes_back_must_fit_too(solved):
    _, routes, cost, _ = solved("VEHICLES: 1\nCAPACITY: 15", "BACKHAUL_SECTION\n1 0\n2 15\n3 0\n4 0")
    assert (routes, cost) == ([["3", "2", "1"]], "Cost 14")


def test_a_pickup_comes_before_its_delivery(solved):
    pairs = "PICKUP_AND_DELIVERY_SECTION\n1 0 0 99 0 0 0\n2 -5 0 99 0 4 0\n3 0 0 99 0 0 0\n4 5 0 99 0 0 2"
    status, _, _, error = solved("VEHICLES: 1", pairs)
    assert (status, "node 3 of PICKUP_AND_DELIVERY has no partner" in error) == (1, True)
    assert solved("VEHICLES: 1", pairs, depots="1\n3")[:3] == (0, [["3", "1"]], "Cost 12")


def test_the_cost_includes_the_vehicles(solved):
    sections = "VEHICLES_FIXED_COST_SECTION\n1 100\n2 10\nVEHICLES_UNIT_DISTANCE_COST_SECTION\n1 1\n2 3"
    _, routes, cost, _ = solved("VEHICLES: 2", sections)
    assert (list(map(len, routes)), cost) == ([0, 3], "Cost 52")


@pytest.mark.parametrize(
    ("fields", "sections", "cause"),
    [
        ("", "PRIZE_SECTION\n1 0\n2 1\n3 1\n4 1", "does not know PRIZE"),
        ("DISTANCE: 10", "", "does not know DISTANCE"),
        ("TYPE: VRPB", "", "all deliveries before any backhaul"),
        ("VEHICLES_FIXED_COST: -1", "", "VEHICLES_FIXED_COST has a negative number"),
        ("VEHICLES: 2", "CAPACITY_SECTION\n1 5\n2 5\n3 5", "CAPACITY has 3 rows, and needs 2"),
    ],
)
def test_a_constraint_that_cannot_be_kept_to_is_refused(solved, fields, sections, cause):
    status, _, _, error = solved(fields, sections)
    assert status == 1
    assert cause in error


@pytest.mark.parametrize(
    ("text", "cause"), [("", "it has no DIMENSION"), ("hello\n", "not a VRPLIB instance")]
)
def test_a_file_that_is_no_instance_is_refused(tmp_path, capsys, text, cause):
    (tmp_path / "bad.vrp").write_text(text)
    assert main(["solve", str(tmp_path / "bad.vrp")]) == 1
    assert cause in capsys.readouterr().err
