"""Screenshots: find the lattice, find the board on it, and name each tile by its shape and by the rules."""
