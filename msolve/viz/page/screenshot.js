// Takes a screenshot that is pasted or dropped, and shows it with what was read.

import { add, keep } from "./elements.js";

// A paste follows the keyboard. Browsers aim it at the selection, which may lie anywhere, so the window is listened to.
export function listenForScreenshots(root, { keyboard, largest, send, refuse, signal }) {
  function take(event, files) {
    keep(event);
    if (files.length !== 1) refuse("Paste or drop one picture: a PNG, JPEG or WebP.");
    else if (files[0].size > largest) refuse(`The file is larger than ${largest / 2 ** 20} MB.`);
    else files[0].arrayBuffer().then(send, () => refuse("The browser could not read the file."));
  }

  function paste(event) {
    const { files } = event.clipboardData;
    if (keyboard.holder !== "notebook" && files.length) take(event, files);
    else if (keyboard.holder === "board") keep(event); // in silence, as on Linux a middle click pastes text
  }

  window.addEventListener("paste", paste, { capture: true, signal });
  root.ondragenter = root.ondragover = keep;
  root.ondrop = (event) => take(event, event.dataTransfer.files);
}

// The picture's grid can take the place of the cells, and the whole picture stands beside them.
export function addScreenshot(beside, stack, [grid, whole]) {
  add(stack, "img", { src: grid, alt: "", draggable: false });
  add(beside, "img", { src: whole, alt: "The screenshot", draggable: false });
}
