"""Several plans that are then crossed, or several parts of one plan, searched side by side."""
