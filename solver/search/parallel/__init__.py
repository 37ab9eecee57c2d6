"""Several plans, or several parts of one plan, searched side by side."""
