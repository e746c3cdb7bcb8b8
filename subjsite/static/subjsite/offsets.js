/** The index of the last item of a sorted array that is at most `value`, or -1. */
export function lastAtMost(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** A text that is indexed by code point, as in Python. JavaScript's own indexes count an emoji twice. */
export class CodePoints {
  constructor(string) {
    this.string = string;
    this.pairUnits = [...string.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
    this.pairPoints = this.pairUnits.map((unit, earlier) => unit - earlier);
    this.length = string.length - this.pairUnits.length;
  }

  toUnit(point) {
    return point + lastAtMost(this.pairPoints, point - 1) + 1;
  }

  toPoint(unit) {
    return unit - lastAtMost(this.pairUnits, unit - 1) - 1;
  }

  slice(start, end) {
    return this.string.slice(this.toUnit(start), this.toUnit(end));
  }
}
