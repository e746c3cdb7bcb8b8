// The side list of spans. It keeps a row for each state, so that an edit touches one row.
import { chipFor, quote } from "../describe.js";
import { element } from "../dom.js";

export class SpanList {
  rows = new WeakMap();

  constructor(root, text, markOf, pick) {
    Object.assign(this, { root, text, markOf, pick });
  }

  rowOf(item) {
    const { state } = item;
    if (!this.rows.has(state)) {
      const mark = this.markOf(item);
      const row = element("div", { role: "option", onclick: () => this.pick(item) }, mark.label && chipFor(mark, state.start === state.end), quote(state, this.text));
      row.title = [state.type, ...Object.values(state.attributes)].join(", ");
      this.rows.set(state, row);
    }
    return this.rows.get(state);
  }

  show(items, active) {
    const rows = items.map((item) => this.rowOf(item));
    const wanted = new Set(rows);
    for (const row of [...this.root.children]) if (!wanted.has(row)) row.remove();
    let next = this.root.firstChild;
    for (const row of rows) {
      if (row === next) next = row.nextSibling;
      else this.root.insertBefore(row, next);
    }
    if (this.chosen) this.chosen.ariaSelected = "false";
    this.chosen = items.includes(active) ? this.rowOf(active) : null;
    if (this.chosen) this.chosen.ariaSelected = "true";
  }

  /** Scrolls the list alone. scrollIntoView would move the page too. */
  reveal() {
    const { root, chosen } = this;
    if (!chosen || root.hidden) return;
    const top = chosen.offsetTop - root.scrollTop;
    if (top < 0 || top + chosen.offsetHeight > root.clientHeight) root.scrollTop += top - root.clientHeight / 2;
  }
}
