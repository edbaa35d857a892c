// Sends actions to Python, which says when it begins each and answers it, and notices when it does not.

const PATIENCE = 1000; // milliseconds without an answer before the board says so
const SUPERSEDED = ["point", "step"]; // these come in streams, of which only the latest matters
const PIECE = 2 ** 22; // bytes; a Jupyter server hangs up on a message of over 10 MB

const isChange = ({ action }) => action !== "point" && action !== "ping";

export class Kernel {
  unanswered = [];
  held = new Map();
  waiting = []; // the callbacks of `whenSettled`
  work = null; // what Python has begun and not yet answered
  isLate = false;
  hasStopped = false;

  // `onReply` gets each answer, `onSettled` follows the last change or the end of trouble, and `onChange` any event.
  constructor(model, { onReply, onSettled, onChange, signal }) {
    Object.assign(this, { model, onReply, onSettled, onChange });
    const receive = (reply) => this.receive(reply);
    const ping = () => this.post({ action: "ping" });
    model.on("msg:custom", receive);
    model.on("comm_live_update", ping); // a restart
    // Only JupyterLab and its kin tell the kernel's status. Elsewhere the first hover finds out.
    const connection = model.widget_manager?.kernel;
    const isIdle = () => !connection || (connection.status === "idle" && !connection.isDisposed);
    const watch = setInterval(() => isIdle() || this.unanswered.length || ping(), PATIENCE);
    signal.addEventListener("abort", () => {
      clearInterval(watch);
      clearTimeout(this.timer);
      model.off("msg:custom", receive);
      model.off("comm_live_update", ping);
    });
  }

  // The actions on their way that may change the board.
  get changes() {
    return [...this.unanswered, ...this.held.values()].filter(isChange).length;
  }

  // While there is any, actions are refused, so that none piles up unseen.
  get trouble() {
    if (this.hasStopped) return "The kernel has stopped. Run the cell again for a live board.";
    if (!this.isLate || this.work) return "";
    return `Waiting for the kernel, which is busy or has stopped. New moves are ignored.${this.pending}`;
  }

  // Work that is worth a word. If it `blocks`, actions are refused too, as they would be blind.
  get progress() {
    if (this.work?.blocks) return this.work.working;
    return this.work && this.isLate ? this.work.working + this.pending : "";
  }

  get pending() {
    return this.changes ? ` Moves pending: ${this.changes}.` : "";
  }

  // Whether the board shows all that it will for now.
  get isSettled() {
    return !this.changes || Boolean(this.trouble);
  }

  whenSettled(callback) {
    this.waiting.push(callback);
  }

  send(action, details = {}) {
    const superseded = SUPERSEDED.includes(action) && this.unanswered.some((sent) => sent.action === action);
    if (this.trouble || this.work?.blocks) this.post({ action: "ping" }); // sooner than `wait` would
    else if (superseded) this.held.set(action, { ...details, action });
    else this.post({ action, ...details });
  }

  post({ file, ...message }) {
    const id = Math.random(); // every view of a board hears every answer
    if (!this.unanswered.length) this.wait();
    this.unanswered.push({ ...message, id });
    try {
      for (let start = 0; start < file?.byteLength; start += PIECE) {
        this.model.send({ action: "piece", start }, undefined, [file.slice(start, start + PIECE)]);
      }
      this.model.send({ ...message, id });
    } catch {
      this.hasStopped = true;
    }
    this.changed();
  }

  // A message can be lost, or lie unread until the next one comes. So it asks again, ever more rarely.
  wait(patience = PATIENCE) {
    this.timer = setTimeout(() => {
      this.isLate = true;
      this.wait(2 * patience);
      this.post({ action: "ping" });
    }, patience);
  }

  receive(reply) {
    const wasRefusing = this.isLate || this.hasStopped;
    this.work = reply.working ? reply : null;
    const answered = this.unanswered.splice(0, this.unanswered.findIndex(({ id }) => id === reply.id) + 1).at(-1);
    if (answered) {
      clearTimeout(this.timer);
      if (this.unanswered.length) this.wait();
      this.isLate = this.hasStopped = false;
      const held = this.held;
      this.held = new Map();
      for (const [action, details] of held) this.send(action, details);
      this.onReply({ ...answered, ...reply });
      if ((wasRefusing || isChange(answered)) && !this.changes) this.onSettled();
    }
    this.changed();
  }

  changed() {
    this.onChange();
    if (this.isSettled) for (const callback of this.waiting.splice(0)) callback();
  }
}
