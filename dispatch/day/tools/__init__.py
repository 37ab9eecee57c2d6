"""The tools that plan and run a day: one file for each thing that a dispatcher does."""
