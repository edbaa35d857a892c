"""From a paste or a text file to a grid of symbols."""
