"""Text, arrays and files, to and from positions and minefields. Private: use the methods of those two."""

__all__: list[str] = []
