// Paints the cells, with the row and column numbers around them.

import { add, addPart } from "./elements.js";

const LARGEST_CANVAS = 4096; // pixels a side that every browser can hold

export class Grid {
  constructor(parent, { shape, rim, side, grid }) {
    const [rows, cols] = shape;
    this.shape = shape;
    this.lineColour = grid;
    this.cell = Math.floor(Math.min(side * devicePixelRatio, LARGEST_CANVAS / (Math.max(rows, cols) + 2 * rim)));
    this.rim = Math.round(rim * this.cell);

    const frame = addPart(addPart(parent, "scroll"), "frame");
    const sizes = { rows, cols, rim: this.rim / this.cell, side: `${side}px` };
    for (const [name, value] of Object.entries(sizes)) frame.style.setProperty(`--${name}`, value);
    this.numbers = ["rows", "cols"].map((name, axis) => {
      const strip = addPart(frame, name, { ariaHidden: true });
      return Array.from({ length: shape[axis] }, (_, number) => add(strip, "span", { textContent: number }));
    });
    this.stack = addPart(frame, "stack", { tabIndex: 0, ariaLabel: "Minesweeper board" });
    const size = { width: cols * this.cell + 2 * this.rim, height: rows * this.cell + 2 * this.rim };
    [this.board, this.overlay] = [0, 1].map(() => add(this.stack, "canvas", size).getContext("2d"));
  }

  show(layers) {
    const { board, rim, cell, shape } = this;
    clear(board);
    board.fillStyle = this.lineColour;
    board.fillRect(rim, rim, shape[1] * cell, shape[0] * cell);
    this.paint(board, layers);
  }

  // Frames a cell, or none, and paints the layers that go with it. The frame is solid if keys act on the cell.
  point(place, takesKeys, layers = []) {
    const { overlay, rim, cell } = this;
    for (const [axis, numbers] of this.numbers.entries()) {
      for (const [at, number] of numbers.entries()) number.classList.toggle("msolve-pointed", at === place?.[axis]);
    }
    clear(overlay);
    if (!place) return;
    this.paint(overlay, layers);
    overlay.lineWidth = Math.max(cell / (takesKeys ? 12 : 20), 1);
    overlay.setLineDash(takesKeys ? [] : [cell / 8]);
    overlay.strokeRect(rim + place[1] * cell, rim + place[0] * cell, cell, cell);
  }

  scrollTo(place) {
    for (const [axis, at] of place.entries()) this.numbers[axis][at].scrollIntoView({ block: "nearest" });
  }

  // The cell that is in sight at the place of a mouse event, or null.
  under(event) {
    if (!this.stack.contains(this.stack.getRootNode().elementFromPoint?.(event.clientX, event.clientY))) return null;
    const { canvas } = this.board;
    const box = canvas.getBoundingClientRect();
    const index = (offset) => Math.floor(((offset * canvas.width) / box.width - this.rim) / this.cell);
    const place = [index(event.clientY - box.top), index(event.clientX - box.left)];
    return place.every((at, axis) => at >= 0 && at < this.shape[axis]) ? place : null;
  }

  // Each symbol is filled once and then stamped, which keeps large boards quick.
  paint(context, layers) {
    const { rim, cell } = this;
    for (const { strokes, places } of layers) {
      const stamp = new OffscreenCanvas(cell + 2 * rim, cell + 2 * rim);
      const pen = stamp.getContext("2d");
      pen.setTransform(cell, 0, 0, cell, rim + cell / 2, rim + cell / 2);
      for (const [outline, colour] of strokes) {
        pen.fillStyle = colour;
        pen.fill(new Path2D(outline));
      }
      for (const [x, y] of places) context.drawImage(stamp, x * cell, y * cell);
    }
  }
}

function clear(context) {
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
}
