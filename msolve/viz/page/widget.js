// Shows the view that widget.py sends, and reports what the user does. widget.py joins the files of this folder.

import { Controls, copy } from "./controls.js";
import { add, addPart } from "./elements.js";
import { Grid } from "./grid.js";
import { Kernel } from "./kernel.js";
import { addKeyboardLine, Keyboard } from "./keyboard.js";
import { Frame, listenToMouse } from "./mouse.js";
import { saveStill, UnsavedNotice } from "./saving.js";
import { addScreenshot, listenForScreenshots } from "./screenshot.js";

// Also for a board that is not drawn, as one that is out of sight after a reload.
function initialize({ model }) {
  saveStill(model);
  model.on("change:_view", () => saveStill(model));
}

// A screenshot brings a size and controls of its own, so the board is built anew for it, and again on undo.
function render({ model, el }) {
  let board = build(model, el, rebuild);
  function rebuild() {
    const hadKeyboard = board.keyboard.holder !== "notebook";
    board.remove();
    board = build(model, el, rebuild);
    if (hadKeyboard) board.keyboard.take();
  }
  return () => board.remove();
}

function build(model, el, rebuild) {
  const view = () => model.get("_view");
  const { kind, mode, pictures, largest } = view();
  const removal = new AbortController();
  const { signal } = removal;

  const root = addPart(el, "board", { tabIndex: -1 }); // a click beside the cells focuses it, and changes nothing
  const controls = new Controls(root, view().controls, act);
  const status = addPart(root, "status", { role: "status" });
  const [title, warning, about] = ["title", "warning", "about"].map((name) => addPart(status, name));
  addKeyboardLine(root, view().keys);
  const panes = addPart(root, "panes");
  const grid = new Grid(panes, view());
  if (pictures.length) addScreenshot(panes, grid.stack, pictures);
  const key = addPart(root, "key");
  const unsaved = new UnsavedNotice(root, model);
  const kernel = new Kernel(model, { onReply, onSettled, onChange: say, signal });
  const frame = new Frame(grid, { onMove, signal });
  const keyboard = new Keyboard(root, grid.stack, { frame, kernel, kind, act, refuse, onChange: onFocusChange });
  listenToMouse(grid, { frame, keyboard, kind, act });
  listenForScreenshots(root, { keyboard, largest, send: (file) => act("read", null, file), refuse, signal });

  let answer = {}; // about the framed cell
  let notice = {}; // about the last action, until the next or until the frame moves on

  function say() {
    const text = kernel.trouble || kernel.progress || notice.error || notice.text || answer.text || view().hint;
    if (about.textContent !== text) about.textContent = text;
    about.classList.toggle("msolve-problem", Boolean(kernel.trouble || notice.error));
    root.classList.toggle("msolve-stalled", Boolean(kernel.trouble));
    root.classList.toggle("msolve-working", Boolean(kernel.progress));
    root.ariaBusy = kernel.unanswered.length > 0;
  }

  function showAnswer(given) {
    answer = given;
    grid.point(frame.place, keyboard.holder === "board", answer.layers);
    key.replaceChildren();
    for (const [meaning, src] of new Map([...view().key, ...(answer.key ?? [])])) {
      const entry = add(key, "span");
      add(entry, "img", { src, alt: "" });
      entry.append(meaning);
    }
    say();
  }

  function ask() {
    showAnswer({});
    if (frame.place) kernel.send("point", { cell: frame.place });
  }

  function onMove() {
    if (frame.place) notice = {};
    ask();
  }

  function onFocusChange() {
    if (keyboard.holder === "notebook") frame.restOn(null);
    if (!kernel.changes) controls.show(view());
    showAnswer(answer);
  }

  function act(action, value, file) {
    notice = {};
    if (action === "picture") controls.named.picture.ariaPressed = root.classList.toggle("msolve-pictured");
    else if (action in view().copies) {
      notice = copy(view().copies[action]) ? { text: `The ${action} is copied.` } : { error: "The browser refused." };
    } else kernel.send(action, { value, file, cell: frame.place, saves: saveStill(model) });
    say();
  }

  function refuse(error) {
    notice = { error };
    say();
  }

  function onReply(reply) {
    if (reply.error) notice = reply;
    if (reply.text && String(reply.cell) === String(frame.place)) showAnswer(reply);
  }

  // The controls wait for the last answer, or the slider would jump back in a drag.
  function onSettled() {
    controls.show(view());
    if (!answer.text) ask();
  }

  function show() {
    if (view().mode !== mode) return kernel.whenSettled(() => signal.aborted || rebuild()); // after a waiting Ctrl+S
    grid.show(view().layers);
    title.textContent = view().title;
    title.classList.toggle("msolve-problem", view().problem);
    warning.textContent = view().warning;
    unsaved.show(view());
    answer = {};
    if (!kernel.changes) onSettled();
  }

  function remove() {
    root.remove();
    removal.abort();
    model.off("change:_view", show);
  }

  model.on("change:_view", show);
  show();
  return { keyboard, remove };
}

export default { initialize, render };
