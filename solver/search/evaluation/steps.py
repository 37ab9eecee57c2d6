"""From one node to the next, for a vehicle that has its break still to take and for one that has taken it."""

from solver.search.compile.jit import inlined
from solver.search.evaluation.clock import Clock, loading, rest, serve
from solver.search.state.legs import arrival_at, covered_by, drive, in_traffic
from solver.search.state.records import FAR, Search, VehicleData


@inlined
def step(
    s: Search,
    van: VehicleData,
    at: int,
    usual: int,
    clocks: tuple[Clock, Clock],
    has_break: bool,
    traffic: bool,
) -> tuple[Clock, Clock]:
    """The two clocks on leaving this node, after a drive that takes so long without traffic."""
    (working, rested), stop, (ready, service) = clocks, s.stops[at], loading(s, at)
    if has_break:
        rested = serve(
            s,
            rested,
            in_traffic(s, van.traffic, rested.time, usual) if traffic else usual,
            stop,
            ready,
            service,
        )
        if working.time <= van.break_latest_start or rested.late > working.late:
            paused = _drive_with_break(s, van, working.time, usual) if traffic else usual
            fresh = serve(s, rest(working, paused, van), 0, stop, ready, service)
            rested = fresh if _is_better(s, fresh, rested) else rested
    return serve(
        s,
        working,
        in_traffic(s, van.traffic, working.time, usual) if traffic else usual,
        stop,
        ready,
        service,
    ), rested


@inlined
def _is_better(s: Search, one: Clock, other: Clock) -> bool:
    if one.late != other.late:
        return one.late < other.late
    if one.tardy != other.tardy and not s.states[0].buffer_price:
        return one.tardy < other.tardy
    return one.time < other.time or (one.time == other.time and one.latest_begin > other.latest_begin)


@inlined
def usual_leg(s: Search, at: int) -> int:
    """The drive to the next node without traffic."""
    node = s.nodes[at]
    return drive(s, node.route, node.place, s.nodes[node.next].place, node.leg) if node.drive else 0


@inlined
def _drive_with_break(s: Search, van: VehicleData, departure: int, usual: int) -> int:
    """The time at the wheel, with the break taken on this leg as soon as it may be."""
    departure = min(departure, van.break_latest_start)
    start = max(departure, van.break_opens)
    left, end = (
        covered_by(s, van.traffic, departure) + usual - covered_by(s, van.traffic, start),
        start + van.break_duration,
    )
    if left <= 0:
        return in_traffic(s, van.traffic, departure, usual)
    return (
        min(arrival_at(s, van.traffic, covered_by(s, van.traffic, end) + left, end), FAR)
        - van.break_duration
        - departure
    )
