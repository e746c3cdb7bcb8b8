// A model's suggestions: drawing them, and accepting or rejecting one after another.
//
// A rejection is an item of the store, whose state is the suggested span while it stands and null otherwise, so that
// undo and saving treat it as they do any edit. Whether a suggestion is still open follows from the store alone.
import { markOf, partsOf } from "../appearance.js";
import { hint, quote } from "../describe.js";
import { element } from "../dom.js";
import { call } from "./api.js";
import { button, kbd, row } from "./inspector.js";

const TYPES = ["direct-subjective", "expressive-subjectivity"];
const PATIENCE = 120_000; // the first request loads the model, and may have to parse the text

/** As on the server: a span of its type that overlaps it, or one of the other type on the same words. */
function marks(state, { type, start, end }) {
  const covers = state.type === type ? ([from, to]) => from < end && start < to : ([from, to]) => from === start && to === end;
  return partsOf(state).some(covers);
}

export class Suggestions {
  all = [];
  open = [];
  current = null; // the one that Enter would accept
  model = null;
  trouble = ""; // why there are none

  constructor(actions, view, banner) {
    Object.assign(this, { actions, view, banner, store: actions.store });
    this.store.addEventListener("change", () => this.sift());
    actions.addEventListener("change", () => (actions.selection || actions.active || actions.linking) && (this.current = null));
    view.root.addEventListener("click", ({ target }) => {
      const suggestion = view.markOfChip.get(target)?.suggestion;
      if (suggestion && !actions.linking) this.goTo(suggestion);
    });
  }

  async load(id) {
    const { actions } = this;
    const { status, body } = await call("POST", `documents/${id}/suggestions/`, undefined, PATIENCE);
    if (status === 200) [this.model, this.trouble] = [body.model, body.withheld];
    else this.trouble = `${body.detail} Reload the page to try again.`;
    this.all = (body.suggestions ?? []).map(({ confidence, ...span }) => {
      const suggestion = { span, confidence, rejection: { state: null, saved: null, rejects: span } };
      const mark = markOf(span, actions.scheme);
      suggestion.mark = { ...mark, label: `${mark.label} ?`, underline: false, classes: ["suggested"], suggestion };
      return suggestion;
    });
    this.store.rejections = this.all.map(({ rejection }) => rejection);
    this.sift();
    if (this.open.length && !actions.selection && !actions.active && !actions.linking) this.goTo(this.open[0]);
    else if (this.model || this.trouble) actions.changed();
  }

  sift() {
    const own = this.all.length ? this.store.live.filter(({ state }) => TYPES.includes(state.type)) : [];
    this.open = this.all.filter(({ span, rejection }) => !rejection.state && !own.some(({ state }) => marks(state, span)));
    if (!this.open.includes(this.current)) this.current = null;
  }

  goTo(suggestion) {
    this.current = suggestion ?? null;
    if (suggestion) this.actions.cursor = suggestion.span.start;
    // Enter would otherwise press the button that was clicked last.
    if (document.activeElement.matches("button")) this.view.root.focus({ preventScroll: true });
    this.actions.select(null);
  }

  /** Go on to the next open one, or back to the one before. Past the end, those that were skipped come again. */
  step(direction, from = this.current) {
    const beyond = (other) => direction * (this.all.indexOf(other) - this.all.indexOf(from)) > 0;
    const ordered = direction > 0 ? this.open : this.open.toReversed();
    this.goTo(ordered.find(from ? beyond : ({ span }) => span.end > this.actions.cursor) ?? ordered[0]);
  }

  /** After an undo or a redo, go to the suggestion that it has opened again. Returns whether it concerned one. */
  revisit(item) {
    const suggestion = this.open.find(({ rejection, accepted }) => item === rejection || (item === accepted && !item.state));
    if (suggestion) this.goTo(suggestion);
    else if (item.rejects) this.step(1, this.all.find(({ rejection }) => item === rejection));
    return Boolean(suggestion || item.rejects);
  }

  accept({ stay = false } = {}) {
    const { current, store } = this;
    current.accepted = store.edit(() => Object.assign(store.add(current.span), { suggestedBy: this.model }));
    if (stay) this.actions.choose(current.accepted);
    else this.step(1, current);
  }

  reject() {
    const { current, store } = this;
    store.edit(() => store.set(current.rejection, { ...current.span, fragments: [], links: {} }));
    this.step(1, current);
  }

  /** Returns whether the key meant something. */
  press({ ctrlKey, metaKey, altKey, shiftKey, repeat }, key) {
    if (ctrlKey || metaKey || altKey || this.actions.linking || !this.open.length) return false;
    const [accept, reject] = [() => this.accept({ stay: shiftKey }), () => this.reject()];
    const moves = { j: () => this.step(1), k: () => this.step(-1), escape: () => this.goTo(null) };
    const command = (this.current ? { enter: accept, delete: reject, backspace: reject, ...moves } : { enter: () => this.step(1) })[key];
    // A key that is held down would decide on spans that nobody has read.
    if (!repeat || key in moves) command?.();
    return Boolean(command);
  }

  /** What the inspector shows for the current one. */
  details() {
    const { span, confidence } = this.current;
    const values = Object.entries(span.attributes).map(([name, value]) => `${name}: ${value}`);
    return [
      element("p", {}, "Suggested: ", element("strong", {}, span.type)),
      element("p", {}, quote(span, this.view.text)),
      element("p", { className: "hint" }, [...values, confidence !== null && `confidence: ${Math.round(100 * confidence)}%`].filter(Boolean).join(" · ")),
      row("", button("Enter", "accept", () => this.accept()), button("Del", "reject", () => this.reject()), button("j", "skip", () => this.step(1))),
      row("", button("Shift Enter", "accept and edit", () => this.accept({ stay: true })), button("Esc", "mark spans yourself", () => this.goTo(null))),
    ];
  }

  showBanner() {
    const { banner, open, model, trouble } = this;
    const left = this.all.length ? `${open.length || "No"} ${open.length === 1 ? "suggestion" : "suggestions"} left from ${model}. ` : `${model} has no suggestions here. Mark the spans yourself.`;
    const way = open.length && !this.current && !this.actions.linking ? [kbd("Enter"), " goes to the next."] : [];
    banner.hidden = !model && !trouble;
    if (!banner.hidden) banner.replaceChildren(trouble ? hint(`No suggestions. ${trouble}`) : hint(left, ...way));
  }
}
