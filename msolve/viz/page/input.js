// What the mouse and the keys mean, and which keys stay the notebook's.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS = { Enter: "click", " ": "click", f: "flag", u: "undo" };
const CLUE_KEYS = [..."?012345678"]; // from hidden, which is -1

// `point(place)` moves the pointer, `pointed()` tells where it is, and `act(action, value)` acts there.
export function listen(root, grid, { point, pointed, act, editable, signal }) {
  const { stack, shape } = grid;
  const focus = () => stack.focus({ preventScroll: true });
  let aiming = false; // the mouse has moved onto a cell, and nothing was typed elsewhere since

  function click(event, action) {
    point(grid.under(event));
    act(action);
  }

  stack.onmousemove = (event) => {
    point(grid.under(event));
    aiming = Boolean(pointed());
    // The focus is taken only from the board's own Mines box. Taking it from another cell would select this one.
    if (aiming && !event.buttons && root.querySelector("[type=number]:focus")) focus();
  };
  stack.onmouseleave = () => {
    aiming = false;
    point(null);
  };
  stack.onmousedown = (event) => {
    keep(event); // a shift-click would select text or cells
    focus();
  };
  stack.onclick = (event) => click(event, event.shiftKey ? "lower" : "click");
  stack.onauxclick = (event) => void (event.button === 1 && click(event, "chord"));
  stack.oncontextmenu = (event) => {
    keep(event);
    click(event, "flag");
  };

  function press(event) {
    const { key } = event;
    if (key in ARROWS) {
      const moved = (at, axis) => Math.min(Math.max(at + ARROWS[key][axis], 0), shape[axis] - 1);
      point(pointed()?.map(moved) ?? [0, 0]);
      grid.scrollTo(pointed());
    } else if (key in KEYS) act(KEYS[key]);
    else if (CLUE_KEYS.includes(key)) act("clue", CLUE_KEYS.indexOf(key) - 1);
    else return;
    keep(event);
    focus();
  }

  root.onkeydown = (event) => {
    const { key, target } = event;
    if (isShortcut(event)) return;
    event.stopPropagation(); // JupyterLab would cut the cell on x, and take the arrows from the slider
    if (key === "Escape") {
      aiming = false;
      point(null);
      target.blur();
      root.closest(".jp-Cell")?.focus({ preventScroll: true });
    } else if (key === "Enter" && target.type === "number") {
      keep(event);
      focus(); // leaving the box submits it
    } else if (!isForControl(event)) press(event);
  };

  // Pointing and typing a clue needs no click first.
  function pressElsewhere(event) {
    if (root.contains(event.target) || event.key === "Shift") return;
    aiming &&= editable && CLUE_KEYS.includes(event.key) && !isShortcut(event) && !isWriting(event);
    if (aiming) press(event);
  }
  window.addEventListener("keydown", pressElsewhere, { capture: true, signal });
}

function keep(event) {
  event.preventDefault();
  event.stopPropagation();
}

function isShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter") || /^F\d/.test(key);
}

function isForControl({ key, target }) {
  if (target.type === "range") return key in ARROWS;
  return target.type === "number" || (target.tagName === "BUTTON" && KEYS[key] === "click");
}

// An empty code cell does not count: running the last cell of a notebook leaves the cursor in one.
function isWriting(event) {
  const [field] = event.composedPath(); // even inside a shadow DOM, as the search boxes are
  return field.isContentEditable ? field.textContent !== "" : field.matches(":read-write");
}
