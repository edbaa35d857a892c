"""The one runner, its worker processes, and how work reaches them."""
