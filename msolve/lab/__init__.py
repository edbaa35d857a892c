"""Win-rate experiments: simulate, store, compare and sweep."""
