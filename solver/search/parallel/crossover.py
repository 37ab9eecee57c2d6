"""A plan takes another's routes in one region, and is kept if it is better once the seam is annealed.

The method is that of Nagata and Kobayashi's selective route exchange (2010).
"""

from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.cooling import Cooling
from solver.search.operators.construction import insert_orders, set_routes
from solver.search.operators.graft import graft
from solver.search.parallel.plans import Part, Plan, best_rank, differing_part, whole_route
from solver.search.parallel.team import Team
from solver.search.rounds import Rounds

_NEAR = 5  # neighbours of each stop of the seam at which iterations begin
_EFFORT = 180  # iterations for each stop of the seam
_LARGEST_SEAM = 50  # a larger one gets no more
_FROM = 0.55  # of the cooling
_STEPS = 6
_HOPELESS = 1.2  # times `scale` and the root of the seam's size
_ROUNDS_AT_ONCE = 6  # as a child takes about one
_MOST_ROUNDS = 16  # for one child, as the other threads may be waiting for it
_SETTING_UP = 100  # the iterations that take as long as making a child
_NARROWING = 0.5  # an exponent
_EMPTYING = 0.2  # the share of children that lose a route, and get none


class Crossover:
    def __init__(self, plans: list[Plan], team: Team, cooling: Cooling, rounds: Rounds) -> None:
        self._plans, self._team, self._cooling, self._rounds = plans, team, cooling, rounds

    def best_plan(self, random: np.random.Generator) -> Plan:
        """After the rest of the budget. Towards its end only the best plans are worked on."""
        plans, rounds, threads, first = self._plans, self._rounds, len(self._team.searches), self._rounds.used
        while (used := rounds.used) < 1:
            plans.sort(key=lambda plan: plan.rank)
            hopefuls = round(len(plans) * ((1 - used) / (1 - first)) ** _NARROWING)
            chosen = random.permutation(max(threads, hopefuls))[:threads].tolist()
            results = self._team.map(self._improve, chosen, random.spawn(threads))
            for number, (plan, _) in zip(chosen, results, strict=True):
                plans[number] = plan
            rounds.note(sum(done for _, done in results))
            rounds.report()
        return min(plans, key=lambda plan: plan.rank)

    def _improve(self, s: Any, number: int, random: np.random.Generator) -> tuple[Plan, int]:
        """One thread's round on one plan, with the iterations that it took."""
        plan, donors, done = self._plans[number], self._plans[:number] + self._plans[number + 1 :], 0
        iterations = _ROUNDS_AT_ONCE * self._rounds.size / len(self._team.searches)
        while done < iterations and self._rounds.used < 1:
            donor = donors[random.integers(len(donors))]
            part = None if random.random() < _EMPTYING else differing_part(plan, donor, random)
            done += _SETTING_UP + self._make_child(s, plan, donor, part or whole_route(plan, random), random)
            if best_rank(s) < (*plan.rank[:2], plan.rank[2] * (1 - 1e-9)):
                plan = Plan.best_of(s)
        return plan, done

    def _make_child(self, s: Any, plan: Plan, donor: Plan, part: Part, random: np.random.Generator) -> int:
        """It becomes the search's best plan, if it turns out valid."""
        s.states["best_missing"] = np.iinfo(np.int64).max
        self._cooling.reset_prices(s)
        set_routes(s, plan.links)
        if not graft(s, part.own, donor.links, part.other):
            return 0
        first_stop, unserved = s.states[0]["first_stop"], s.states[0]["unserved"]
        is_due = (plan.numbers < len(plan.routes)) | (s.stops["choice"][first_stop:] > 0)
        lost = (s.nodes["route"][first_stop:] == unserved) & is_due
        seam = (np.union1d(part.seam, np.flatnonzero(lost)) + first_stop).astype(np.uint32)
        insert_orders(s, random.permutation(seam[~s.stops["is_dropoff"][seam]]), False)
        s.focus[:] = False
        s.focus[seam] = s.focus[s.nearest["node"][seam, :_NEAR]] = True
        return self._anneal_seam(s, len(seam), plan)

    def _anneal_seam(self, s: Any, stops: int, parent: Plan) -> int:
        """It gives up as soon as the child is too far behind."""
        state, done = s.states[0], 0
        most = _MOST_ROUNDS * self._rounds.size // len(self._team.searches)
        iterations = min(_EFFORT * min(stops, _LARGEST_SEAM), most) // _STEPS
        for step in range(_STEPS):
            self._cooling.set(s, _FROM + (1 - _FROM) * (step + 1) / _STEPS)
            state["until_repricing"] = 0
            done += anneal(s, iterations)
            hope = _HOPELESS * state["scale"] * stops**0.5 * (1 - step / _STEPS)
            if s is self._team.searches[0]:  # on the thread that the watcher expects
                self._rounds.report(s)
            behind = (state["missing"], state["tardy"], state["cost"] - hope) > parent.rank
            if behind or not done or self._rounds.used >= 1:
                break
        return done
