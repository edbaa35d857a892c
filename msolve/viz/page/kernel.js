// Sends actions to Python, which answers each, and notices when it does not.

const PATIENCE = 1000; // milliseconds without an answer before the board says so
const SUPERSEDED = ["point", "step"]; // these come in streams, of which only the latest matters

const isChange = ({ action }) => action !== "point" && action !== "ping";

export class Kernel {
  unanswered = [];
  held = new Map();
  trouble = ""; // while there is any, actions are refused, so that none piles up unseen

  // `onReply` gets each answer, `onSettled` follows the last change or the end of trouble, and `onChange` any event.
  constructor(model, { onReply, onSettled, onChange, signal }) {
    Object.assign(this, { model, onReply, onSettled, onChange });
    const receive = (reply) => this.receive(reply);
    const check = () => this.unanswered.length || this.post({ action: "ping" });
    model.on("msg:custom", receive);
    model.on("comm_live_update", check); // a restart
    // Only JupyterLab and its kin tell the kernel's status. Elsewhere the first hover finds out.
    const connection = model.widget_manager?.kernel;
    const isIdle = () => !connection || (connection.status === "idle" && !connection.isDisposed);
    const watch = setInterval(() => isIdle() || check(), PATIENCE);
    signal.addEventListener("abort", () => {
      clearInterval(watch);
      clearTimeout(this.timer);
      model.off("msg:custom", receive);
      model.off("comm_live_update", check);
    });
  }

  // The actions on their way that may change the board.
  get changes() {
    return [...this.unanswered, ...this.held.values()].filter(isChange).length;
  }

  send(action, details = {}) {
    const superseded = SUPERSEDED.includes(action) && this.unanswered.some((sent) => sent.action === action);
    if (this.trouble) this.post({ action: "ping" }); // the answer that is due may have been lost
    else if (superseded) this.held.set(action, { ...details, action });
    else this.post({ action, ...details });
  }

  post(message) {
    const id = Math.random(); // every view of a board hears every answer
    if (!this.unanswered.length) this.wait();
    this.unanswered.push({ ...message, id });
    try {
      this.model.send({ ...message, id });
    } catch {
      clearTimeout(this.timer);
      this.trouble = "The kernel has stopped. Run the cell again for a live board.";
    }
    this.onChange();
  }

  wait() {
    this.timer = setTimeout(() => {
      const pending = this.changes ? ` Moves pending: ${this.changes}.` : "";
      this.trouble = `Waiting for the kernel, which is busy or has stopped. New moves are ignored.${pending}`;
      this.onChange();
    }, PATIENCE);
  }

  receive(reply) {
    const answered = this.unanswered.splice(0, this.unanswered.findIndex(({ id }) => id === reply.id) + 1).at(-1);
    if (!answered) return;
    clearTimeout(this.timer);
    if (this.unanswered.length) this.wait();
    const wasUnsettled = this.trouble || isChange(answered);
    this.trouble = "";
    const held = this.held;
    this.held = new Map();
    for (const [action, details] of held) this.send(action, details);
    this.onReply({ ...answered, ...reply });
    if (wasUnsettled && !this.changes) this.onSettled();
    this.onChange();
  }
}
