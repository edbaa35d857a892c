"""Stored runs. docs/file-formats.md states their format."""
