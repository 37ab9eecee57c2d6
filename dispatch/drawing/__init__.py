"""How a plan is seen: the lines of its routes, and `show_plan` with its picture and its page."""
