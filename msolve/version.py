"""The release, as stored runs record it and workers compare it."""

__version__ = "0.4.0"
