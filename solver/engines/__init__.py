"""Engines propose routes for a subproblem. The schedule has the last word on each."""
