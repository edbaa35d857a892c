"""Grading the moves of a game that has been played."""
