// The cases on the text and in the list beside it.
import { colourOf, markOf, partsOf, shortName } from "../appearance.js";
import { chipFor, hint, quote } from "../describe.js";
import { byId, element } from "../dom.js";
import { counted, statusOf } from "./case-panel.js";
import { Cases, isDispute, resultOf, sampleOf } from "./cases.js";

export class Drawing {
  marks = new Map();

  constructor(cases, scheme, view, choose) {
    Object.assign(this, { cases, scheme, view, choose });
    view.root.addEventListener("click", ({ target, clientX, clientY }) => {
      const offset = view.offsetAtPoint(clientX, clientY);
      const under = (item) => offset !== null && partsOf(sampleOf(item)).some(([start, end]) => start <= offset && offset < end);
      const item = cases.byKey.get(view.markOfChip.get(target)?.key) ?? cases.listed.find(under) ?? cases.all.find(under);
      if (item) choose(item);
    });
  }

  /** The text shows gold as it will be, the disputes, and each version of the case in hand. */
  text(edited) {
    const { cases, scheme, view } = this;
    const marks = [...cases.board.other_gold.map((span) => markOf(span, scheme)), ...cases.all.flatMap((item) => this.marksOf(item, edited))];
    // TextView redraws a line unless it gets the same objects again, and every answer brings new ones.
    const known = this.marks;
    const named = marks.map((mark) => [JSON.stringify([mark.key, mark.parts, mark.label, mark.colour]), mark]);
    this.marks = new Map(named.map(([name, mark]) => [name, known.get(name) ?? mark]));
    view.draw([...this.marks.values()]);
    const spans = edited ? [edited] : cases.current ? [...cases.current.versions, sampleOf(cases.current)] : [];
    view.highlight("current", spans.flatMap(partsOf));
    const targets = (cases.current?.versions ?? []).flatMap(({ links }) => Object.values(links).flat());
    view.highlight("linked", targets.filter(Boolean).flatMap((key) => partsOf(sampleOf(cases.byKey.get(key)))));
    if (spans.length && this.revealed !== cases.current.key) requestAnimationFrame(() => view.reveal(spans[0].start));
    this.revealed = cases.current?.key;
  }

  marksOf(item, edited) {
    const mark = (span, changes) => ({ ...markOf(span, this.scheme), key: item.key, ...changes });
    if (item === this.cases.current && edited) return [mark(edited)];
    if (item === this.cases.current) {
      const versions = item.versions.map((version, index) => mark(version, { label: String(index + 1), colour: "var(--accent)", underline: true, classes: [] }));
      return item.gold ? [mark(item.gold), ...versions] : versions;
    }
    if (isDispute(item)) return [mark(sampleOf(item), { label: `${shortName(sampleOf(item).type)} ?`, colour: "var(--warn)", underline: false, classes: ["disputed"] })];
    return resultOf(item) ? [mark(resultOf(item))] : [];
  }

  list() {
    const { all, board, current, listed, withAgreed } = this.cases;
    const rows = listed.map((item) => this.row(item));
    byId("list").replaceChildren(...rows);
    const row = rows[listed.indexOf(current)];
    if (row) byId("list").scrollTop = row.offsetTop - byId("list").clientHeight / 2;
    const agreed = all.filter(Cases.agreed).length;
    byId("tally").textContent = `${board.disputes.toLocaleString("en")} of ${counted(all.length - agreed, "dispute")} open`;
    byId("show-agreed").checked = withAgreed;
    byId("show-agreed").nextElementSibling.textContent = `list ${counted(agreed, "agreed case")}`;
    byId("finished").hidden = !board.finished;
  }

  row(item) {
    const span = sampleOf(item);
    const status = hint(statusOf(item), item.lost_links.length > 0 && ", link lost");
    const chip = chipFor({ colour: colourOf(span.type, this.scheme), label: shortName(span.type) });
    const className = isDispute(item) || item.lost_links.length ? "disputed" : "";
    return element("div", { className, role: "option", ariaSelected: String(item === this.cases.current), onclick: () => this.choose(item) }, status, chip, " ", quote(span, this.view.text));
  }
}
