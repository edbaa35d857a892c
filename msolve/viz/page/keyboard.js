// Who has the keyboard, and what the keys mean. The rule is the browser's own: keys go where the focus is. A click or Tab
// moves it, and pointing never does.

import { add, addPart, keep } from "./elements.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const STEPS = { ArrowUp: "earlier guess", ArrowDown: "later guess", ArrowLeft: "back", ArrowRight: "forward" };
const CELL_KEYS = { Enter: ["click"], " ": ["click"], f: ["flag"], "?": ["clue", -1], Backspace: ["clue", -1] };
for (let clue = 0; clue <= 8; clue++) CELL_KEYS[clue] = ["clue", clue];

// The line that tells who has the keyboard. All its texts are laid out, so that it keeps its height.
export function addKeyboardLine(parent, keys) {
  const line = addPart(parent, "keyboard");
  const texts = {
    notebook: "Keys go to the notebook. Click the board to type on it.",
    board: `Keys go to the board until Escape: ${keys}.`,
    mines: "Keys go to the Mines box until Enter.",
  };
  for (const [holder, textContent] of Object.entries(texts)) add(line, "span", { className: holder, textContent });
}

export class Keyboard {
  // `act(action, value)` acts on the framed cell, `refuse(text)` says why not, and `onChange` follows the holder.
  constructor(root, stack, { frame, kernel, kind, act, refuse, onChange }) {
    Object.assign(this, { root, stack, frame, kernel, kind, act, refuse });
    const show = () => {
      root.dataset.keyboard = this.holder;
      onChange();
    };
    root.addEventListener("focusin", show);
    root.addEventListener("focusout", (event) => root.contains(event.relatedTarget) || show());
    root.dataset.keyboard = "notebook";
    root.onkeydown = (event) => this.route(event);
  }

  get holder() {
    const focused = this.root.getRootNode().activeElement;
    if (!this.root.contains(focused)) return "notebook";
    return focused.type === "number" ? "mines" : "board";
  }

  take() {
    this.stack.focus({ preventScroll: true });
  }

  route(event) {
    const { target, shiftKey } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isCommand = event.ctrlKey || event.metaKey;
    const isShortcut = isCommand || event.altKey || /^F\d/.test(key);
    const inMines = this.holder === "mines";
    if (key === "Enter" && (inMines || isShortcut || shiftKey)) {
      keep(event);
      if (inMines) this.take();
      else this.refuse("Running the cell would replace this board. Press Escape first.");
    } else if (!inMines && (isCommand ? key === "z" && !shiftKey : key === "u" && !isShortcut)) {
      keep(event);
      this.act("undo");
    } else if (isCommand && key === "s") this.saveWhenSettled(event);
    else if (isCommand && key === "v") event.stopPropagation(); // JupyterLab would paste cells
    else if (!isShortcut) {
      event.stopPropagation(); // JupyterLab would cut the cell on x
      const pressesControl = target.matches("button, summary") && CELL_KEYS[key]?.[0] === "click";
      if (key === "Escape") this.giveBack(target);
      else if (!inMines && !pressesControl) this.press(event, key);
    }
  }

  press(event, key) {
    const { frame } = this;
    if (!(key in ARROWS || key in CELL_KEYS)) return;
    event.preventDefault();
    this.take();
    frame.update(); // the news of a scroll may still be on its way
    if (this.kind === "replay" && key in STEPS && !event.shiftKey) {
      if (!(event.repeat && this.kernel.changes)) this.act(STEPS[key]); // a held key must not run ahead of the board
    } else if (key in ARROWS) frame.moveBy(ARROWS[key]);
    else if (!frame.place) this.refuse("No cell is framed. Point at one, or press an arrow.");
    else {
      frame.restOn(frame.place);
      this.act(...CELL_KEYS[key]);
    }
  }

  giveBack(focused) {
    focused.blur();
    this.root.closest(".jp-Cell")?.focus({ preventScroll: true });
  }

  // The notebook hears the key once the board shows all that was typed before it.
  saveWhenSettled(event) {
    if (this.kernel.isSettled) return;
    keep(event);
    this.kernel.whenSettled(() => this.root.parentElement?.dispatchEvent(new KeyboardEvent(event.type, event)));
  }
}
