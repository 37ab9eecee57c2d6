"""Serving a customer on other days, when a visit on the present ones finds no place."""

from solver.budget import Budget
from solver.insertion.solution import WorkingSolution
from solver.model.problem import Choice, members_of, pattern_followed, served_by


def change_patterns(
    solution: WorkingSolution, left: list[int], budget: Budget | None, *, allowing: bool
) -> bool:
    """Try the other patterns of each choice that has an order left out. Returns whether a route changed."""
    problem, changed = solution.problem, False
    for number in dict.fromkeys(problem.choice_of[each] for each in left if each in problem.choice_of):
        if budget and budget.is_spent():
            break
        changed |= _take_fuller_pattern(solution, problem.choices[number], budget, allowing)
    return changed


def _take_fuller_pattern(
    solution: WorkingSolution, choice: Choice, budget: Budget | None, allowing: bool
) -> bool:
    """Change to the first pattern that leaves out fewer visits than the present one, if there is one."""
    served, before = members_of(choice) & served_by(solution.routes), list(solution.schedules)
    present = pattern_followed(choice, served)
    for pattern in choice:
        if pattern == present:
            continue
        solution.remove(served - pattern)
        left = solution.insert_all(sorted(pattern - served), budget, allowing=allowing)
        pairs = list(zip(solution.schedules, before, strict=True))
        if len(left) < len(present - served) and all(
            new is old or new.no_worse_than(old, allowing=allowing) for new, old in pairs
        ):
            return True
        for vehicle, (new, old) in enumerate(pairs):
            if new is not old:
                solution.replace(vehicle, old)
    return False
