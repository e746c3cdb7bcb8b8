// Marking spans: what keys and the mouse mean.
import { partsOf } from "../appearance.js";
import { lastAtMost } from "../offsets.js";
import { Units } from "./words.js";

export class SpanMode {
  constructor(actions, view, sentences) {
    Object.assign(this, { actions, view, words: new Units(view, "word"), characters: new Units(view, "character") });
    const stops = sentences.length ? sentences : view.lines.map(({ start, end }) => [start, end]);
    this.stops = stops.filter(([start, end]) => /\S/.test(view.text.slice(start, end)));
    view.root.addEventListener("mousedown", (event) => {
      this.pressed = event.button === 0;
      if (event.shiftKey && actions.active) event.preventDefault();
    });
    document.addEventListener("mouseup", (event) => {
      if (this.pressed) this.release(event);
      this.pressed = false;
    });
  }

  unitsFor({ altKey, ctrlKey, metaKey }) {
    return altKey || ctrlKey || metaKey ? this.characters : this.words;
  }

  /** What the browser has selected. An end that lies outside the text stops at the text's edge. */
  browserSelection() {
    const selection = getSelection();
    const range = selection.rangeCount && !selection.isCollapsed && selection.getRangeAt(0);
    if (!range || !range.intersectsNode(this.view.root)) return null;
    const start = this.view.offsetAt(range.startContainer, range.startOffset) ?? 0;
    const end = this.view.offsetAt(range.endContainer, range.endOffset) ?? this.view.text.length;
    return start < end ? [start, end] : null;
  }

  release(event) {
    const { actions, view } = this;
    const units = this.unitsFor(event);
    const dragged = this.browserSelection();
    if (dragged && !(event.shiftKey && actions.active) && String(dragged) !== String(actions.selection)) return actions.select(units.snap(dragged));
    if (dragged && event.detail > 1) return actions.select(actions.selection);
    const chip = view.markOfChip.get(event.target);
    if (chip?.item) return this.pick([chip.item]);
    const offset = view.offsetAtPoint(event.clientX, event.clientY);
    if (offset === null) return;
    const unit = units.snap([offset, offset + 1]) ?? units.before(offset) ?? units.after(offset);
    if (event.shiftKey && actions.active && unit) return this.stretchTo(unit);
    const covers = ({ state }) => state.type !== "sentence" && partsOf(state).some(([start, end]) => start <= offset && offset < end);
    const size = ({ state }) => state.end - state.start;
    this.pick(event.altKey ? [] : actions.reachable.filter(covers).sort((a, b) => size(a) - size(b)), unit);
  }

  /** Each click goes on to the next larger span at this place, and at last to the word itself. */
  pick(spans, unit) {
    const { actions } = this;
    const next = spans[spans.indexOf(actions.active) + 1] ?? (unit ? null : spans[0]);
    if (!next) return actions.select(unit);
    actions.choose(next);
    if (actions.linking) actions.finishLink();
  }

  stretchTo([from, to]) {
    const { start, end } = this.actions.active.state;
    this.actions.moveTo(from + to < start + end ? [from, end] : [start, to]);
  }

  /** Returns whether the key meant something. */
  press(event, key) {
    const { actions } = this;
    const selected = this.browserSelection(); // by touch, or with the browser's own caret
    if (selected && String(selected) !== String(actions.selection)) actions.select(this.words.snap(selected));
    if (key.startsWith("arrow")) return this.arrow(event, key), true;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const command = (actions.linking ? this.linkCommand(key) : this.editCommand(key)) ?? this.moveCommand(key);
    command?.();
    return Boolean(command);
  }

  moveCommand(key) {
    const { actions } = this;
    return {
      j: () => actions.step(1),
      k: () => actions.step(-1),
      ".": () => actions.select([actions.cursor, actions.cursor]),
      escape: () => actions.select(null),
    }[key];
  }

  linkCommand(key) {
    const { actions } = this;
    const { from, slot } = actions.linking;
    if (key === "enter" || key === actions.typeNamed(slot.target).key) return () => actions.finishLink();
    if (key === "w" && actions.hasWriter(slot)) return () => actions.linkWriter(slot, from);
    return key === "escape" ? () => actions.cancelLink() : undefined;
  }

  editCommand(key) {
    const { actions } = this;
    const type = actions.scheme.types.find((type) => type.key === key);
    if (actions.selection) {
      const own = { r: () => actions.repeat(), f: () => actions.addFragment(), "=": () => actions.moveLastHere() };
      return type ? () => actions.create(type.name) : own[key];
    }
    if (!actions.active) return undefined;
    const { attributes, links } = actions.typeNamed(actions.active.state.type);
    const [value, slot] = [valueFor(attributes, key), links.find((slot) => slot.key === key)];
    if (value) return () => actions.toggleValue(...value);
    if (slot) return () => actions.startLink(slot);
    if (type) return () => actions.retype(type.name);
    return key === "delete" || key === "backspace" ? () => actions.remove() : undefined;
  }

  arrow(event, key) {
    const { actions } = this;
    const units = this.unitsFor(event);
    const step = key === "arrowright" || key === "arrowdown" ? 1 : -1;
    const sideways = key === "arrowright" || key === "arrowleft";
    const range = actions.selection ?? (actions.active && [actions.active.state.start, actions.active.state.end]);
    if (event.shiftKey && range) {
      const moved = sideways ? units.moveEnd(range, step) : units.moveStart(range, step);
      return actions.selection || actions.linking ? actions.select(moved) : actions.moveTo(moved);
    }
    const [start, end] = range ?? [actions.cursor, actions.cursor];
    const stop = this.stops[lastAtMost(this.stops, start, ([from]) => from) + (range ? step : 0)] ?? (range ? null : this.stops[0]);
    const unit = sideways ? (step > 0 ? units.after(end) : units.before(start)) : stop && this.words.after(stop[0]);
    if (unit) actions.select(unit);
  }
}

/** The [attribute, value] that a key stands for. */
export function valueFor(attributes, key) {
  const pairs = attributes.flatMap(({ name, keys }) => Object.entries(keys).map(([value, own]) => [own, [name, value]]));
  return new Map(pairs).get(key);
}
