"""How kernels are compiled, cached and handed their memory.

Only this folder leans on Numba's internals, for which pyproject.toml caps its version.
"""
