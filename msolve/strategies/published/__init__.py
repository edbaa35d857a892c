"""The strategies of the literature."""
