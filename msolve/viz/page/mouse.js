// Which cell is framed, and what the mouse's buttons do there.

import { keep } from "./elements.js";

// The frame is on the cell under the mouse. An arrow key takes it away from there until the mouse moves on, and while the
// mouse is off the cells it rests where the last key or click acted.
export class Frame {
  place = null;
  rest = null;
  mouse = null; // its last event, as the cell beneath it changes with every scroll
  hovered = null;
  followsMouse = true;

  constructor(grid, { onMove, signal }) {
    Object.assign(this, { grid, onMove });
    const on = (type, listener) => window.addEventListener(type, listener, { capture: true, passive: true, signal });
    on("mousemove", (event) => this.follow(event, String(grid.under(event)) !== String(this.hovered)));
    on("wheel", (event) => this.follow(event, true));
    on("mouseout", (event) => event.relatedTarget || this.follow(null, false)); // it has left the window
    on("scroll", () => this.update());
  }

  follow(mouse, hasMovedOn) {
    this.mouse = mouse;
    this.followsMouse ||= hasMovedOn;
    this.update();
  }

  update() {
    this.hovered = this.mouse && this.grid.under(this.mouse);
    const place = (this.followsMouse && this.hovered) || this.rest;
    if (String(place) === String(this.place)) return;
    this.place = place;
    this.onMove();
  }

  restOn(place) {
    this.rest = place;
    this.update();
  }

  moveBy(step) {
    const moved = (at, axis) => Math.min(Math.max(at + step[axis], 0), this.grid.shape[axis] - 1);
    this.followsMouse = false;
    this.restOn(this.place?.map(moved) ?? [0, 0]);
    this.grid.scrollTo(this.place);
  }
}

export function listenToMouse({ stack }, { frame, keyboard, kind, act }) {
  let hadKeyboard = false;

  function click(event, action) {
    frame.follow(event, true);
    if (!frame.hovered || kind === "replay") return;
    frame.restOn(frame.hovered);
    if (action) act(action);
  }

  stack.onmousedown = (event) => {
    keep(event); // a shift-click would select text or cells
    hadKeyboard = keyboard.holder === "board";
    keyboard.take();
  };
  // In a position that is being copied in, a click that fetches the keyboard must not change a clue.
  stack.onclick = (event) => click(event, event.shiftKey ? "lower" : (hadKeyboard || kind !== "position") && "click");
  stack.onauxclick = (event) => void (event.button === 1 && click(event, "chord"));
  stack.oncontextmenu = (event) => {
    keep(event);
    click(event, "flag");
  };
}
