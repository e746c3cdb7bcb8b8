// Draws a text with marks that may nest, cross, stack, be empty or be in several parts.
// The element's text is always exactly the document's, so that places on the page map to offsets.
import { chipFor } from "./describe.js";
import { CodePoints, lastAtMost } from "./offsets.js";

const MAX_LINE = 2500; // a longer line is drawn in pieces, so that a change redraws little
const LANE = 4; // pixels from one underline to the next
const MAX_LANES = 12;
const COLUMNS = 80; // only for guessing the height of lines that are off screen

export class TextView {
  /** A mark has `parts` ([start, end] pairs), `colour`, `classes`, and maybe a `label` and `underline`. */
  constructor(root, string) {
    this.root = root;
    this.text = new CodePoints(string);
    this.lines = [...cutIntoLines(string)].map(([from, to]) => {
      const node = document.createElement("div");
      node.className = "line";
      node.style.setProperty("--rows", Math.ceil((to - from) / COLUMNS));
      return { node, start: this.text.toPoint(from), end: this.text.toPoint(to), drawn: null };
    });
    this.lineOf = new Map(this.lines.map((line) => [line.node, line]));
    this.markOfChip = new WeakMap();
    this.chipOfMark = new WeakMap();
    const fragment = document.createDocumentFragment();
    for (const { node } of this.lines) fragment.append(node);
    root.replaceChildren(fragment);
  }

  /** Show these marks. Only lines whose marks are other objects than before are drawn again. */
  draw(marks) {
    const pieces = this.lines.map(() => []);
    for (const mark of marks) {
      mark.parts.forEach(([start, end], part) => {
        const first = this.lineAt(start);
        const last = Math.max(first, this.lineAt(end - 1));
        for (let index = first; index <= last; index++) pieces[index].push({ mark, start, end, part });
      });
    }
    this.lines.forEach((line, index) => {
      const wanted = pieces[index];
      if (line.drawn?.length === wanted.length && line.drawn.every(({ mark }, at) => mark === wanted[at].mark)) return;
      line.drawn = wanted;
      this.drawLine(line, wanted);
    });
  }

  lineAt(offset) {
    return Math.max(lastAtMost(this.lines, offset, (line) => line.start), 0);
  }

  drawLine(line, pieces) {
    const lanes = assignLanes(pieces.filter(({ mark, start, end }) => mark.underline && start < end));
    const inside = pieces.flatMap(({ start, end }) => [start, end]).filter((cut) => line.start < cut && cut < line.end);
    const cuts = [...new Set([line.start, ...inside, line.end])].sort((a, b) => a - b);
    const nodes = [];
    cuts.forEach((cut, index) => {
      const opening = pieces.filter(({ mark, start }) => start === cut && mark.label);
      nodes.push(...opening.sort((a, b) => b.end - a.end).map((piece) => this.chip(piece)));
      if (cut === line.end) return;
      const covering = pieces.filter(({ start, end }) => start <= cut && cut < end);
      nodes.push(stretch(this.text.slice(cut, cuts[index + 1]), covering, lanes));
    });
    line.node.classList.toggle("blank", !nodes.some((node) => this.markOfChip.has(node) || /\S/.test(node.textContent ?? node)));
    line.node.style.setProperty("--lanes", lanes);
    line.node.replaceChildren(...nodes);
  }

  chip({ mark, start, end, part }) {
    const chip = chipFor({ ...mark, label: part ? `…${mark.label}` : mark.label }, start === end);
    chip.classList.toggle("suggested", Boolean(mark.suggestion));
    this.markOfChip.set(chip, mark);
    if (!part) this.chipOfMark.set(mark, chip);
    return chip;
  }

  /** Set one mark's label apart from those that it is stacked with. */
  emphasise(mark) {
    this.emphasised?.classList.remove("chosen");
    this.emphasised = mark && this.chipOfMark.get(mark);
    this.emphasised?.classList.add("chosen");
  }

  /** The offset of the character under a point of the window. Null outside the text. */
  offsetAtPoint(x, y) {
    const caret = document.caretPositionFromPoint?.(x, y);
    const range = !caret && document.caretRangeFromPoint?.(x, y);
    const offset = caret ? this.offsetAt(caret.offsetNode, caret.offset) : range ? this.offsetAt(range.startContainer, range.startOffset) : null;
    // The caret goes to the nearer side of a character, so the one that was hit may lie before it.
    const hit = ({ left, right, top, bottom }) => left <= x && x < right && top <= y && y <= bottom;
    return offset && [...this.rangeOf(offset - 1, offset).getClientRects()].some(hit) ? offset - 1 : offset;
  }

  /** The offset of a place on the page, as a selection gives it. Null outside the text. */
  offsetAt(node, position) {
    if (node === this.root) return this.lines[position]?.start ?? this.text.length;
    const line = this.lineOf.get((node.nodeType === Node.TEXT_NODE ? node.parentNode : node).closest(".line"));
    if (!line) return null;
    const before = new Range();
    before.setStart(line.node, 0);
    before.setEnd(node, position);
    return this.text.toPoint(this.text.toUnit(line.start) + before.toString().length);
  }

  /** The range of the page that shows these offsets. */
  rangeOf(start, end) {
    const range = new Range();
    range.setStart(...this.placeOf(start));
    range.setEnd(...(start === end ? this.placeOf(start) : this.placeOf(end, true)));
    return range;
  }

  placeOf(offset, isEnd = false) {
    const line = this.lines[this.lineAt(isEnd ? offset - 1 : offset)];
    let left = this.text.toUnit(offset) - this.text.toUnit(line.start);
    const walker = document.createTreeWalker(line.node, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (left < node.length || (isEnd && left === node.length)) return [node, left];
      left -= node.length;
    }
    return [line.node, line.node.childNodes.length];
  }

  /** Tint these [start, end] pairs, with the style that text.css gives the name. */
  highlight(name, parts) {
    if (!CSS.highlights) return;
    if (!CSS.highlights.has(name)) CSS.highlights.set(name, new Highlight());
    CSS.highlights.get(name).clear();
    for (const [start, end] of parts) CSS.highlights.get(name).add(this.rangeOf(start, end));
  }

  /** Scroll an offset into view, unless it is there. */
  reveal(offset) {
    const place = () => this.rangeOf(offset, Math.min(offset + 1, this.text.length)).getBoundingClientRect();
    const visible = ({ top, bottom, height }) => height > 0 && top > 60 && bottom < this.floor() - 60;
    if (visible(place())) return;
    this.lines[this.lineAt(offset)].node.scrollIntoView({ block: "center" });
    if (place().height) scrollBy(0, place().top - this.floor() / 2);
  }

  /** Where the window stops showing text. In a narrow one, the panels lie over its lower part. */
  floor() {
    const panels = this.root.nextElementSibling?.getBoundingClientRect();
    return innerHeight - (panels?.left < this.root.getBoundingClientRect().right ? panels.height : 0);
  }
}

function* cutIntoLines(string) {
  for (const { 0: line, index } of string.matchAll(/[^\n]*\n|[^\n]+/g)) {
    let from = 0;
    while (line.length - from > MAX_LINE) {
      const window = line.slice(from, from + MAX_LINE);
      const stop = window.lastIndexOf(". ");
      const length = stop > 0 ? stop + 2 : window.lastIndexOf(" ") + 1;
      if (!length) break;
      yield [index + from, index + from + length];
      from += length;
    }
    yield [index + from, index + line.length];
  }
}

/** Give each piece the first lane that is free. Short ones choose first, so they lie nearest to their words. */
function assignLanes(pieces) {
  const lanes = [];
  for (const piece of pieces.sort((a, b) => a.end - a.start - (b.end - b.start))) {
    const free = lanes.findIndex((lane) => lane.every(({ start, end }) => end <= piece.start || piece.end <= start));
    piece.lane = free >= 0 ? free : Math.min(lanes.length, MAX_LANES - 1);
    (lanes[piece.lane] ??= []).push(piece);
  }
  return lanes.length;
}

/** A run of text that the same marks cover throughout. */
function stretch(string, covering, lanes) {
  if (!covering.length) return string;
  const node = document.createElement("span");
  node.textContent = string;
  node.classList.add(...covering.flatMap(({ mark }) => mark.classes));
  const lined = covering.filter(({ lane }) => lane !== undefined);
  if (lined.length) {
    node.classList.add("lined");
    node.style.backgroundImage = lined.map(({ mark }) => `linear-gradient(${mark.colour} 0 0)`).join();
    node.style.backgroundPosition = lined.map(({ lane }) => `left 0 bottom ${(lanes - 1 - lane) * LANE}px`).join();
    node.style.backgroundSize = "100% 2px";
  }
  return node;
}
