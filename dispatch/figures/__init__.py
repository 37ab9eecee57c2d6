"""Figures and reports, computed from what was recorded."""
