"""From a position to exact probabilities: frontier, CNF, model counts, global weighting, explanations."""
