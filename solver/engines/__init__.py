"""Engines propose routes for a task. The schedule has the last word on each."""
