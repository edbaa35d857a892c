The "minimized" Runner by KaleidoscopeFive: from the draft of Brainfuck Minesweeper (esolangs wiki)
Unlike Runner it never leaves the row of the start

<+[>.[+.]<]
