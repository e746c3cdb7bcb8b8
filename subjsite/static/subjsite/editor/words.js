// Where words and characters begin and end, in code points.
import { lastAtMost } from "../offsets.js";

const SEGMENTERS = { word: new Intl.Segmenter("en", { granularity: "word" }), character: new Intl.Segmenter("en") };

/** The units of a TextView's text: words and punctuation marks, or whole characters with their accents. */
export class Units {
  constructor(view, kind) {
    Object.assign(this, { view, kind, cache: new Map() });
  }

  inLine(index) {
    if (!this.cache.has(index)) {
      const { text, lines } = this.view;
      const from = text.toUnit(lines[index].start);
      const segments = [...SEGMENTERS[this.kind].segment(text.slice(lines[index].start, lines[index].end))];
      const kept = this.kind === "word" ? segments.filter(({ segment }) => /\S/.test(segment)) : segments;
      this.cache.set(index, kept.map(({ index: at, segment }) => [text.toPoint(from + at), text.toPoint(from + at + segment.length)]));
    }
    return this.cache.get(index);
  }

  /** The first unit that ends after the offset. */
  after(offset) {
    for (let line = this.view.lineAt(offset); line < this.view.lines.length; line++) {
      const units = this.inLine(line);
      const found = units[lastAtMost(units, offset, ([, end]) => end) + 1];
      if (found) return found;
    }
    return null;
  }

  /** The last unit that starts before the offset. */
  before(offset) {
    for (let line = this.view.lineAt(offset); line >= 0; line--) {
      const units = this.inLine(line);
      const found = units[lastAtMost(units, offset - 1, ([start]) => start)];
      if (found) return found;
    }
    return null;
  }

  /** The units that a range touches, or null if it touches none. */
  snap([start, end]) {
    const [first, last] = [this.after(start), this.before(end)];
    return first && last && first[0] < last[1] ? [first[0], last[1]] : null;
  }

  /** The range with its end one unit later or earlier. It keeps at least one unit. */
  moveEnd([start, end], step) {
    const moved = step > 0 ? this.after(end)?.[1] : this.before(this.before(end)?.[0] ?? 0)?.[1];
    return [start, moved > start ? moved : end];
  }

  moveStart([start, end], step) {
    const moved = step < 0 ? this.before(start)?.[0] : this.after(this.after(start)?.[1] ?? end)?.[0];
    return [moved < end ? moved : start, end];
  }
}
