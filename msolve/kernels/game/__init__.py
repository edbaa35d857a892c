"""The only kernels that hold a minefield: dealing, the game loop, and redealing."""
