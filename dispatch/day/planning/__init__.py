"""From a day to the solver's problem, and from the solver's routes back to the day."""
