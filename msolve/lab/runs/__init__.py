"""Doing the work of a run: the one runner, its worker processes, and the store of its games."""
