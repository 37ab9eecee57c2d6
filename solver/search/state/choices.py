"""The tables that describe the choices of a period."""

from typing import Any

import numpy as np

from solver.model.problem import Pickup, members_of
from solver.search.state import records
from solver.search.state.layout import Layout
from solver.search.state.tables import table

MOST_MEMBERS = 62  # of a choice, since a pattern has a bit for each


def choice_tables(layout: Layout) -> dict[str, Any]:
    """Return the tables empty, since `note_choices` can fill them only once each order has been tried."""
    choices = layout.problem.choices
    return {
        "choices": table(records.ChoiceData, len(choices) + 1),
        "members": np.zeros(len(layout.problem.choice_of), np.uint32),
        "patterns": np.zeros(sum(map(len, choices)), np.int64),
        "offers": table(records.Offer, MOST_MEMBERS),
    }


def note_choices(s: Any, layout: Layout) -> None:
    """Fill the tables, without the orders that are set aside because no vehicle can serve them.

    Of each choice, only the patterns that lose the fewest visits in that way are kept.
    """
    problem, state = layout.problem, s.states[0]
    is_set_aside = (s.nodes["route"] == state["foreign"]).tolist()
    node_of = {
        each: layout.node_of[Pickup(each) if problem.deliveries[each].pickup else each]
        for each in problem.choice_of
    }
    members: list[int] = []
    patterns: list[int] = []
    for number, choice in enumerate(problem.choices, 1):
        possible = sorted(each for each in members_of(choice) if not is_set_aside[node_of[each]])
        assert len(possible) <= MOST_MEMBERS
        bits = {each: 1 << rank for rank, each in enumerate(possible)}
        losses = [len(pattern - bits.keys()) for pattern in choice]
        kept = [pattern for pattern, lost in zip(choice, losses, strict=True) if lost == min(losses)]
        s.choices[number] = len(members), len(possible), len(patterns), len(kept)
        members += (node_of[each] for each in possible)
        patterns += (sum(bits.get(each, 0) for each in pattern) for pattern in kept)
    s.members[: len(members)], s.patterns[: len(patterns)] = members, patterns
    s.stops["choice"][members] = np.repeat(np.arange(len(s.choices)), s.choices["members"])
    state["choices"] = bool(members)
