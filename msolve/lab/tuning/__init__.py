"""Fitting the network of `lookahead` and `best` on paired self-play, and measuring small gains."""
