// Draws the panel's states, and reports its clicks. It does not know how they travel.

const PARTS = ["top", "body", "answer", "status", "toolbar"];
const GAP = 6;
// What scrolls inside a part.
const PANES = ".sl-map, .sl-lane, .sl-goals";

export class PanelView {
  /** `send` takes a click. `open` takes a notebook's path. */
  constructor(root, send, open) {
    Object.assign(this, { root, send, open, state: null, drawn: {}, waiting: new Map(), offline: "", isHeld: false });
    root.classList.add("sl", "sl-live", "tex2jax_ignore", "mathjax_ignore");
    root.innerHTML = PARTS.map((part) => `<div data-part="${part}"></div>`).join("");
    this.parts = Object.fromEntries(PARTS.map((part, place) => [part, root.children[place]]));
    this.parts.status.setAttribute("role", "status");
    root.addEventListener("click", (event) => {
      const button = event.target.closest("button");
      // The second half of a double click would land on whatever the first half has put there.
      if (button && event.detail < 2) this.press(button);
    });
    root.addEventListener("change", (event) => this.press(event.target));
    root.addEventListener("keydown", (event) => event.key === "Escape" && root.querySelector(".sl-close")?.click());
    // A button that is replaced between press and release gets no click.
    root.addEventListener("pointerdown", (event) => (this.isHeld = Boolean(event.target.closest("button, summary"))));
    for (const name of ["pointerup", "pointerleave", "pointercancel"]) {
      root.addEventListener(name, () => setTimeout(() => ((this.isHeld = false), this.draw())));
    }
  }

  press(control) {
    const { do: action, open, busy } = control.dataset;
    if (open) return this.open(open);
    if (!action) return;
    const id = Math.random().toString(36).slice(2);
    if (action === "explain") this.anchor = this.placeBeside(control);
    if (busy || action === "explain") this.waiting.set(id, busy ?? "");
    this.send({ id, do: action, value: control.value, variant: this.state.variant });
    this.draw();
  }

  /** Under the pod or over it, wherever more of the panel is in sight. */
  placeBeside(pod) {
    const [chip, root] = [pod.getBoundingClientRect(), this.root.getBoundingClientRect()];
    const above = chip.top - Math.max(root.top, 0);
    const below = Math.min(root.bottom, window.innerHeight) - chip.bottom;
    return below >= above
      ? `top: ${chip.bottom - root.top + GAP}px; max-height: ${below - 2 * GAP}px`
      : `bottom: ${root.bottom - chip.top + GAP}px; max-height: ${above - 2 * GAP}px`;
  }

  show(state) {
    Object.assign(this, { state, offline: "" });
    state.done.forEach((id) => this.waiting.delete(id));
    this.draw();
  }

  /** Nothing is known any more, so nothing may look live. */
  disconnect(why) {
    this.offline = why;
    this.waiting.clear();
    this.draw();
  }

  draw() {
    if (this.isHeld) return;
    for (const part of PARTS) if (part !== "status") this.replace(part, this.state?.[part] ?? "");
    const { answer, status } = this.parts;
    this.startNewPageAtTop();
    const isBesidePod = Boolean(this.anchor && answer.querySelector("[data-about]"));
    answer.classList.toggle("sl-beside-pod", isBesidePod);
    answer.style.cssText = isBesidePod ? this.anchor : "";
    const busy = [...this.waiting.values()].find(Boolean);
    status.textContent = this.offline || (busy ? `${busy} ${this.busyNote ?? ""}` : "");
    this.root.classList.toggle("sl-offline", Boolean(this.offline));
    for (const control of this.root.querySelectorAll("button, select")) {
      control.disabled = Boolean(this.offline || (busy && control.matches("[data-busy], [data-open]")));
    }
  }

  /** Another lab, task or drill, or an exam's result. */
  startNewPageAtTop() {
    const { body } = this.parts;
    const page = `${this.state?.variant} ${body.querySelector("h2, h3")?.textContent}`;
    if (page === this.page) return;
    this.page = page;
    for (const list of body.querySelectorAll("details")) list.open = false;
    for (const pane of [body, ...body.querySelectorAll(PANES)]) pane.scrollTop = 0;
  }

  replace(name, html) {
    if (this.drawn[name] === html) return;
    const part = this.parts[name];
    const opened = [...part.querySelectorAll("details[open]")].map((list) => list.className);
    const focused = part.contains(document.activeElement) ? document.activeElement.dataset : null;
    const headline = part.querySelector(".sl-verdict, p")?.textContent;
    const scrolled = [...part.querySelectorAll(PANES)].map((pane) => pane.scrollTop);
    part.innerHTML = this.drawn[name] = html;
    part.querySelectorAll("details").forEach((list) => (list.open = opened.includes(list.className)));
    part.querySelectorAll(PANES).forEach((pane, place) => (pane.scrollTop = scrolled[place] ?? 0));
    const isSame = (control) => control.dataset.do === focused.do && control.dataset.pod === focused.pod;
    if (focused) [...part.querySelectorAll("[data-do]")].find(isSame)?.focus({ preventScroll: true });
    if (name === "answer" && headline !== part.querySelector(".sl-verdict, p")?.textContent) part.scrollTop = 0;
  }
}
