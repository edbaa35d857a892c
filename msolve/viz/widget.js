// Paints the layers that widget.py sends, and reports the mouse and the keys. Text is only ever set as textContent.

const RIM = 0.25; // cells around the board, into which rings reach
const LARGEST_CANVAS = 4096; // pixels a side that every browser can hold
const POINT_DELAY = 40; // milliseconds of rest before a cell is asked about
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const BUTTONS = {
  undo: "Undo",
  restart: "Restart",
  advised: "Open advised cell",
  "earlier guess": "Previous guess",
  back: "Back",
  forward: "Forward",
  "later guess": "Next guess",
};

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Each symbol is filled once and then stamped, which keeps large boards quick.
function paint(canvas, layers, cell) {
  const context = canvas.getContext("2d");
  const rim = Math.round(RIM * cell);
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

function addControls(bar, names, send) {
  const controls = {};
  for (const name of names) {
    if (name in BUTTONS) {
      controls[name] = add(bar, "button", { textContent: BUTTONS[name], onclick: () => send(name) });
      continue;
    }
    const label = add(bar, "label", { textContent: name === "mines" ? "Mines" : "Move" });
    const input = add(label, "input", { type: name === "mines" ? "number" : "range", min: 0 });
    input.onchange = () => send(name, { value: input.value === "" ? null : Number(input.value) });
    input.onkeydown = (event) => void (event.key === "Enter" && input.onchange()); // no change event follows by itself
    controls[name] = input;
  }
  return controls;
}

function render({ model, el }) {
  const send = (action, details = {}) => model.send({ action, ...details });
  const { shape, controls: names, grid } = model.get("_view");
  const [rows, cols] = shape;
  const longest = Math.max(rows, cols) + 2 * RIM;
  const onScreen = Math.max(Math.min(900 / Math.max(cols, 1.3 * rows), 40), 22);
  const cell = Math.floor(Math.min(onScreen * devicePixelRatio, LARGEST_CANVAS / longest));
  const rim = Math.round(RIM * cell);

  const root = add(el, "div", { className: "msolve-board" });
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the digits and arrows
  const controls = addControls(add(root, "div", { className: "msolve-controls" }), names, send);
  const title = add(root, "div", { className: "msolve-title", role: "status" });
  const stack = add(add(root, "div", { className: "msolve-scroll" }), "div", { className: "msolve-stack", tabIndex: 0 });
  const about = add(root, "div", { className: "msolve-about", role: "status" });
  const size = { width: cols * cell + 2 * rim, height: rows * cell + 2 * rim };
  const [board, overlay] = [add(stack, "canvas", size), add(stack, "canvas", size)];
  stack.ariaLabel = "Minesweeper board";
  stack.style.width = `${(size.width * onScreen) / cell}px`;
  stack.style.minWidth = `${Math.min(onScreen, 22) * cols}px`;

  let pointed = null;
  let timer;
  const isPointed = (place) => String(place) === String(pointed);

  function point(place) {
    pointed = place;
    clearTimeout(timer);
    const context = overlay.getContext("2d");
    context.clearRect(0, 0, overlay.width, overlay.height);
    about.textContent = place ? `(${place.join(", ")})` : model.get("_view").hint;
    if (!place) return;
    context.lineWidth = Math.max(cell / 16, 1);
    context.strokeRect(rim + place[1] * cell, rim + place[0] * cell, cell, cell);
    timer = setTimeout(() => send("point", { cell: place }), POINT_DELAY);
  }

  function answer(reply) {
    if (!isPointed(reply.cell)) return;
    about.textContent = reply.text;
    paint(overlay, reply.layers, cell);
  }

  function show() {
    const view = model.get("_view");
    const context = board.getContext("2d");
    context.clearRect(0, 0, board.width, board.height);
    context.fillStyle = grid;
    context.fillRect(rim, rim, cols * cell, rows * cell);
    paint(board, view.layers, cell);
    title.textContent = view.title;
    title.title = view.title;
    title.classList.toggle("msolve-problem", view.problem);
    for (const [name, control] of Object.entries(controls)) control.disabled = view.disabled.includes(name);
    if (controls.mines) controls.mines.value = view.mines;
    if (controls.step) Object.assign(controls.step, { max: view.steps, value: view.step });
    point(pointed);
  }

  function under(event) {
    const box = board.getBoundingClientRect();
    const index = (offset) => Math.floor(((offset * board.width) / box.width - rim) / cell);
    const [row, col] = [index(event.clientY - box.top), index(event.clientX - box.left)];
    return row >= 0 && row < rows && col >= 0 && col < cols ? [row, col] : null;
  }

  function act(action, place, value) {
    if (place) send(action, { cell: place, value });
  }

  stack.onmousemove = (event) => void (isPointed(under(event)) || point(under(event)));
  stack.onmouseleave = () => point(null);
  stack.onmousedown = (event) => {
    event.preventDefault(); // a shift-click would select text or cells
    event.stopPropagation();
    stack.focus({ preventScroll: true });
  };
  stack.onclick = (event) => act(event.shiftKey ? "lower" : "click", under(event));
  stack.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
    act("flag", under(event));
  };
  stack.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) {
      point(pointed ? pointed.map((at, axis) => Math.min(Math.max(at + ARROWS[key][axis], 0), shape[axis] - 1)) : [0, 0]);
    } else if (key === "Enter" || key === " ") act("click", pointed);
    else if (key === "f") act("flag", pointed);
    else if (key === "u") send("undo");
    else if (/^[0-8?]$/.test(key)) act("clue", pointed, key === "?" ? -1 : Number(key));
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  model.on("change:_view", show);
  model.on("msg:custom", answer);
  show();
  return () => {
    clearTimeout(timer);
    model.off("change:_view", show);
    model.off("msg:custom", answer);
  };
}

export default { render };
