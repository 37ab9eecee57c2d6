"""What every tool rests on: the desk, tool declarations, errors, messages, limits and time."""
