"""Grading single moves against exact answers."""
