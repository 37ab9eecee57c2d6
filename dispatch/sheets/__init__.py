"""Route sheets: what a driver takes along, in four formats from one model."""
