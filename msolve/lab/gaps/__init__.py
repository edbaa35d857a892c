"""`diagnose`: the gap between two strategies, split into the moves on which they differ."""
