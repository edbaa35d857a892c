// Keeps the notebook's still of the board current (see still.py), and says so where that fails.

import { add } from "./elements.js";

// Writes the still into the open document, which only JupyterLab and its kin lay open. Returns whether it is there.
export function saveStill(model) {
  const { name, number, data } = model.get("_view").still;
  let found = false;
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let index = 0; index < (outputs?.length ?? 0); index++) {
      const html = String(outputs.get(index).data["text/html"]);
      if (!html.startsWith(`<div class="msolve-still ${name} `)) continue;
      found = true;
      if (!html.includes(`${name}-${number}"`)) outputs.set(index, { output_type: "display_data", data, metadata: {} });
    }
  }
  return found;
}

// Shown unless the still is current. Where the kernel sends it, a style looks for it on the page, whenever it arrives.
export class UnsavedNotice {
  constructor(parent, model) {
    this.model = model;
    this.style = add(parent, "style");
    this.details = add(parent, "details", { className: "msolve-unsaved" });
    add(this.details, "summary", { textContent: "Saving the notebook will not keep this board. Open this for its text." });
    this.text = add(this.details, "pre");
  }

  show({ still: { name, number }, copies }) {
    this.details.dataset.still = name;
    this.details.hidden = saveStill(this.model);
    this.text.textContent = copies.text;
    // The second rule hides the still in other notebook programs, as widget.css does in JupyterLab.
    this.style.textContent = `
      :root:has(.${name}-${number}:not(.jupyter-widgets *)) [data-still="${name}"] { display: none; }
      .${name}:not(.jp-OutputArea *) { display: none; }`;
  }
}
