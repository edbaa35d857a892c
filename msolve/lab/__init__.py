"""Win-rate experiments. Their functions and results are all found in `msolve` itself."""
