"""A user's own heuristics, tweaks and models."""
