// The bar above the board: its buttons, the Mines box and the slider.

import { add, addPart, keep } from "./elements.js";

const BUTTONS = {
  undo: "Undo",
  restart: "Restart",
  "new game": "New game",
  advised: "Open advised cell",
  back: "Back",
  forward: "Forward",
  "earlier guess": "Previous guess",
  "later guess": "Next guess",
  "earlier needless guess": "Previous needless",
  "later needless guess": "Next needless",
  picture: "Show picture",
  cells: "Ringed cells are right",
  whole: "It is the whole board",
  text: "Copy text",
  link: "Copy link",
};

export class Controls {
  named = {};

  constructor(parent, names, act) {
    const bar = addPart(parent, "controls");
    for (const name of names) this.named[name] = (name in BUTTONS ? addButton : addInput)(bar, name, act);
    [this.count, this.caption] = ["count", "caption"].map((name) => addPart(bar, name));
  }

  show(view) {
    // A button that is truly disabled would drop the focus, and the next key would go to the notebook.
    for (const [name, control] of Object.entries(this.named)) control.ariaDisabled = view.disabled.includes(name);
    this.caption.textContent = view.caption;
    this.count.textContent = view.count;
    const { mines, step } = this.named;
    if (mines && mines !== mines.getRootNode().activeElement) mines.value = view.mines; // never under a typing hand
    if (step) Object.assign(step, { max: view.steps, value: view.step });
  }
}

function addButton(bar, name, act) {
  const button = add(bar, "button", { textContent: BUTTONS[name], name });
  button.onclick = () => void (button.ariaDisabled === "true" || act(name));
  return button;
}

// Each keystroke counts at once, so a total is never typed but not yet on the board.
function addInput(bar, name, act) {
  const [textContent, type] = name === "mines" ? ["Mines", "number"] : ["Move", "range"];
  const input = add(add(bar, "label", { textContent }), "input", { type, min: 0 });
  input.oninput = () => void (input.value && act(name, Number(input.value)));
  return input;
}

// Unlike navigator.clipboard, this also works on a server that is reached without HTTPS.
export function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    keep(event);
  };
  window.addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  return copied;
}
