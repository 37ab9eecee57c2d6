"""Random numbers from a 64-bit linear congruential generator, of which only the high half is used."""

import numpy as np

from solver.search.compile.jit import inlined, whole
from solver.search.state.records import State

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)
_HALF = np.uint64(32)


@inlined
def _bits(state: State) -> int:
    state.random = state.random * _MULTIPLIER + _INCREMENT
    return whole(state.random >> _HALF)


@inlined
def uniform(state: State) -> float:
    """Above 0 and below 1."""
    return (_bits(state) + 0.5) * 2.0**-32


@inlined
def below(state: State, bound: int) -> int:
    return _bits(state) * bound >> 32


@inlined
def happens(state: State, share: float) -> bool:
    return uniform(state) < share
