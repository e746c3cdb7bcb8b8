// The side list of spans. Only the rows near the window exist, so a thousand spans cost no more than twenty.
import { chipFor, quote } from "../describe.js";
import { element } from "../dom.js";

const ROW = 26; // pixels
const SPARE = 10; // rows beyond each edge

export class SpanList {
  rows = new WeakMap();
  items = [];
  top = 0;

  constructor(root, text, markOf, pick) {
    Object.assign(this, { root, text, markOf, pick, sheet: element("div", { role: "none" }) });
    root.append(this.sheet);
    root.style.setProperty("--row", `${ROW}px`);
    root.addEventListener("scroll", () => this.scrolled());
    new ResizeObserver(() => this.scrolled()).observe(root);
  }

  /** The list is measured here and not in `draw`, where that would force a layout of the whole page. */
  scrolled() {
    [this.top, this.height] = [this.root.scrollTop, this.root.clientHeight];
    this.draw();
  }

  rowOf(item) {
    const { state } = item;
    if (!this.rows.has(state)) {
      const mark = this.markOf(item);
      const title = [state.type, ...Object.values(state.attributes)].join(", ");
      const label = mark.label && chipFor(mark, state.start === state.end);
      this.rows.set(state, element("div", { role: "option", title, onclick: () => this.pick(item) }, label, quote(state, this.text)));
    }
    return this.rows.get(state);
  }

  show(items, active) {
    Object.assign(this, { items, active });
    this.draw();
  }

  draw() {
    const { items, sheet } = this;
    const first = Math.max(Math.min(Math.floor(this.top / ROW), items.length) - SPARE, 0);
    const rows = items.slice(first, first + Math.ceil((this.height ?? 0) / ROW) + 2 * SPARE).map((item, index) => {
      const place = { ariaPosInSet: first + index + 1, ariaSetSize: items.length, ariaSelected: String(item === this.active) };
      return Object.assign(this.rowOf(item), place);
    });
    Object.assign(sheet.style, { height: `${items.length * ROW}px`, paddingTop: `${first * ROW}px` });
    // Rows that stay are left in place, so the browser need not style them again.
    for (const row of [...sheet.children]) if (!rows.includes(row)) row.remove();
    rows.forEach((row, index) => row === sheet.children[index] || sheet.insertBefore(row, sheet.children[index] ?? null));
  }

  /** Scrolls the list alone. scrollIntoView would move the page too. */
  reveal() {
    const top = this.items.indexOf(this.active) * ROW;
    if (top >= 0 && (top < this.top || top + ROW > this.top + this.height)) this.root.scrollTop = top - this.height / 2;
  }
}
