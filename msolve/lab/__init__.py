"""Win-rate experiments. `simulate`, `compare`, `sweep`, `labelled_positions` and `Results` are found in `msolve`."""

__all__: list[str] = []
