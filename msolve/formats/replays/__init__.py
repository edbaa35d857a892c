"""The replay files of Minesweeper programs. Each reader gives a Recording, which is then played back."""
