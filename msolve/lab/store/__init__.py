"""Stored runs. docs/stored-runs.md states their format."""
