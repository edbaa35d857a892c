"""What a strategy is, the built-in ones, and how they play."""
