"""The tools that add, change and remove records, and keep the plans in step with them."""
