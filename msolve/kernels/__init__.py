"""The only Numba code. Private: the rest of the package offers what these kernels compute."""
