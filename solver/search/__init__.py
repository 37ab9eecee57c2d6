"""Ruin and recreate under simulated annealing, compiled with numba. docs/solver.md describes the method."""
