One One: reads clues to find a pattern along the left edge

If a row begins with two ones then the mine of the first is also the mine of the second
So the three tiles in the next column are safe (on a field that is at least three wide)

The tape starts as      x      y      width  height  mines
and we use it as        match  miss   X      Y

.                       open the start
[-]>[-]>[-]>--          clear three cells; Y is now the last row but one
[                       for each row up to row 1:
  <,-[[-]<+>]             read the clue at X = 0; anything but 1 is a miss
  +,-[[-]<+>]             the same at X = 1
  <<+>[[-]<->]            a match unless there was a miss
  <[-                     on a match:
    >>++                    X = 2
    >-<. >+<. >+<. >-<      open the tiles at the rows above; here; and below
    --<<                    X = 0
  ]
  >>>-                    one row up
]
