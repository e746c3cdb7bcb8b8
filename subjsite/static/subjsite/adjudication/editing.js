// Changing a version's ends and values before it goes to gold, with the editor's own controls and keys.
import { hint } from "../describe.js";
import { element } from "../dom.js";
import { valueFor } from "../editor/span-mode.js";
import { Units } from "../editor/words.js";
import { keyButton } from "./case-panel.js";

export class Editing {
  constructor(scheme, view, changed) {
    Object.assign(this, { scheme, changed, words: new Units(view, "word"), characters: new Units(view, "character") });
  }

  /** Each start is gold's span, which has no `version`, or one of the versions. */
  open({ gold, versions }) {
    this.starts = [...(gold ? [{ span: gold }] : []), ...versions.map((span, version) => ({ span, version }))];
    this.startFrom(0);
  }

  close() {
    this.state = null;
  }

  startFrom(index) {
    this.index = (index + this.starts.length) % this.starts.length;
    this.update(this.starts[this.index].span);
  }

  update(changes) {
    this.state = { ...this.state, ...changes };
    this.changed();
  }

  get choice() {
    const { start, end, fragments, attributes } = this.state;
    return { action: "edit", version: this.starts[this.index].version, start, end, fragments, attributes };
  }

  /** What the key would do, if anything. */
  command({ shiftKey, altKey }, key) {
    const [units, step] = [altKey ? this.characters : this.words, key === "arrowright" || key === "arrowdown" ? 1 : -1];
    if (shiftKey && key.startsWith("arrow")) {
      const move = key === "arrowleft" || key === "arrowright" ? "moveEnd" : "moveStart";
      return () => this.setParts([units[move]([this.state.start, this.state.end], step), ...this.state.fragments]);
    }
    if (key === "j" || key === "k") return () => this.startFrom(this.index + (key === "j" ? 1 : -1));
    const value = valueFor(this.typeNamed(this.state.type).attributes, key);
    return value && (() => this.toggleValue(...value));
  }

  content(inspector, { save, cancel }) {
    const { version } = this.starts[this.index];
    const [, ...controls] = inspector.span({ state: this.state }); // the first would change the type
    const another = this.starts.length > 1 && keyButton("J", "other version", () => this.startFrom(this.index + 1));
    return [
      element("p", {}, hint(`Editing ${version === undefined ? "gold's span" : `version ${version + 1}`}. Shift and the arrows move its ends.`)),
      element("div", { className: "actions" }, keyButton("Enter", "save", save), another, keyButton("Esc", "cancel", cancel)),
      ...controls,
    ];
  }

  // The rest is what the editor's Inspector calls. Links are left to the gold editor, which can pick a target.

  typeNamed(name) {
    return { attributes: [], ...this.scheme.types.find((type) => type.name === name), links: [] };
  }

  setValue(name, value) {
    if (this.state) this.update({ attributes: Object.fromEntries(Object.entries({ ...this.state.attributes, [name]: value }).filter(([, kept]) => kept !== undefined)) });
  }

  toggleValue(name, value) {
    this.setValue(name, this.state.attributes[name] === value ? undefined : value);
  }

  setParts([[start, end], ...fragments]) {
    this.update({ start, end, fragments });
  }
}
