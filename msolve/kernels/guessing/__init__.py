"""Choosing a guess: simple rules, the exact endgame, and the lookahead. Nothing here can see the minefield."""
