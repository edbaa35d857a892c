"""`fit`: the search for a strategy's best parameters."""
