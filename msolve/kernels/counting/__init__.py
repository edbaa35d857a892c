"""Exact counting: what is known, the plan of a sweep, the sweep itself, trial moves, and 50/50s."""
