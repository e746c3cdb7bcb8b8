// Labelling sentences, one key each.
import { lastAtMost } from "../offsets.js";
import { valueFor } from "./span-mode.js";

export class SentenceMode {
  constructor(actions, view, sentences) {
    Object.assign(this, { actions, view, type: actions.typeNamed("sentence") });
    this.sentences = sentences.map((span) => this.trimmed(span)).filter(([start, end]) => start < end);
    this.index = Math.max(this.labels().findIndex((item) => !item), 0);
    view.root.addEventListener("click", ({ clientX, clientY }) => this.goToOffset(view.offsetAtPoint(clientX, clientY)));
  }

  trimmed([start, end]) {
    const text = this.view.text.slice(start, end);
    return [start + text.length - text.trimStart().length, end - text.length + text.trimEnd().length];
  }

  /** Each sentence's annotation, if it has one. */
  labels() {
    const own = this.actions.store.live.filter(({ state }) => state.type === "sentence");
    const bySpan = new Map(own.map((item) => [String(this.trimmed([item.state.start, item.state.end])), item]));
    return this.sentences.map((span) => bySpan.get(String(span)));
  }

  get current() {
    return this.sentences[this.index];
  }

  goTo(index) {
    this.index = Math.max(Math.min(index, this.sentences.length - 1), 0);
    this.actions.changed();
  }

  goToOffset(offset) {
    if (offset !== null) this.goTo(lastAtMost(this.sentences, offset, ([start]) => start));
  }

  /** Moves on once the sentence has a value for every attribute that has keys. */
  label(name, value) {
    const { store } = this.actions;
    const [[start, end], item] = [this.current, this.labels()[this.index]];
    const attributes = { ...item?.state.attributes, [name]: value };
    store.edit(() => (item ? store.update(item, { attributes }) : store.add({ type: "sentence", start, end, attributes })));
    if (this.type.attributes.every((it) => it.name in attributes || !Object.keys(it.keys).length)) this.goTo(this.index + 1);
  }

  press(event, key) {
    if (event.ctrlKey || event.metaKey || event.altKey || !this.current) return false;
    const step = { arrowdown: 1, arrowright: 1, j: 1, arrowup: -1, arrowleft: -1, k: -1 }[key];
    const [value, item] = [valueFor(this.type.attributes, key), this.labels()[this.index]];
    if (step) this.goTo(this.index + step);
    else if (value) this.label(...value);
    else if (item && (key === "delete" || key === "backspace")) this.actions.store.edit(() => this.actions.store.remove(item));
    else return false;
    return true;
  }
}
