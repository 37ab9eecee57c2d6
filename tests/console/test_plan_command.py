from console.cli import main
from dispatch.core.catalog import call

DATE = "2026-08-30"


def test_a_dry_run_asks_for_no_printing(desk, capsys):
    route = call(desk, "plan_routes", {"date": DATE, "engine": "savings"}).routes[0]
    call(desk, "export_route_sheet", {"route_id": route.route_id, "format": "md"})
    main(["plan", DATE, "--engine", "savings", "--traffic-factor", "1.1", "--dry-run"])
    printed = capsys.readouterr().out
    assert f"Would need a new sheet: {route.route_id}" in printed and "Print again" not in printed
