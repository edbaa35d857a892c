"""Valuing a position: the features that describe it, and the network that reads them."""
