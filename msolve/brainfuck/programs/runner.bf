Runner by KaleidoscopeFive: the example in the draft of Brainfuck Minesweeper (esolangs wiki)
It opens tiles blindly row after row and never halts

<+[>.[+.]>+<<]
