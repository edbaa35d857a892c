// Shows the view that widget.py sends, and reports what the user does. widget.py joins the files of this folder.

import { Controls, copy } from "./controls.js";
import { add, addPart } from "./elements.js";
import { Grid } from "./grid.js";
import { listen } from "./input.js";
import { Kernel } from "./kernel.js";

function render({ model, el }) {
  const view = () => model.get("_view");
  const removal = new AbortController();
  const { signal } = removal;

  const root = addPart(el, "board", { tabIndex: -1 }); // a click beside the cells focuses it, and changes nothing
  // Hides the still in other notebook programs, as widget.css does in JupyterLab.
  add(root, "style", { textContent: `.${view().still}:not(.jp-OutputArea *) { display: none; }` });
  const controls = new Controls(root, view().controls, act);
  const status = addPart(root, "status", { role: "status" });
  const [title, about] = [addPart(status, "title"), addPart(status, "about")];
  const grid = new Grid(root, view());
  const kernel = new Kernel(model, { onReply, onSettled, onChange: say, signal });

  let pointed = null;
  let answer = ""; // about the pointed cell
  let notice = {}; // about the last action, until the next or until the pointer moves on

  function say() {
    const text = kernel.trouble || notice.error || notice.text || answer || view().hint;
    if (about.textContent !== text) about.textContent = text;
    about.classList.toggle("msolve-problem", Boolean(kernel.trouble || notice.error));
    root.classList.toggle("msolve-stalled", Boolean(kernel.trouble));
    root.ariaBusy = kernel.unanswered.length > 0;
  }

  function ask() {
    answer = "";
    grid.point(pointed);
    if (pointed) kernel.send("point", { cell: pointed });
    say();
  }

  function point(place) {
    if (String(place) === String(pointed)) return;
    pointed = place;
    if (place) notice = {};
    ask();
  }

  function act(action, value) {
    notice = {};
    if (action in view().copies) {
      notice = copy(view().copies[action]) ? { text: `The ${action} is copied.` } : { error: "The browser refused." };
    } else kernel.send(action, { value, cell: pointed });
    say();
  }

  function onReply(reply) {
    if (reply.error) notice = reply;
    if (reply.text && String(reply.cell) === String(pointed)) {
      answer = reply.text;
      grid.point(pointed, reply.layers);
    }
  }

  // The controls wait for the last answer, or the slider would jump back in a drag. This also resets a refused value.
  function onSettled() {
    controls.show(view());
    if (!answer) ask();
  }

  function show() {
    answer = "";
    grid.show(view().layers);
    title.textContent = view().title;
    title.classList.toggle("msolve-problem", view().problem);
    if (!kernel.changes) onSettled();
  }

  listen(root, grid, { point, pointed: () => pointed, act, editable: "mines" in controls.named, signal });
  model.on("change:_view", show);
  show();
  return () => {
    removal.abort();
    model.off("change:_view", show);
  };
}

export default { render };
