// The annotations as the user wants them, with undo and redo. saver.js brings the server into line with this.
//
// An item is one annotation for the life of the page, also while it is deleted. Its `state` is what the user sees
// and `saved` what the server has; either is null for "none". States are never changed in place. Their links hold
// items, not ids, because a span can be linked to before it has an id.

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const sameKeys = (a, b, same) => Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => key in b && same(a[key], b[key]));
const sameList = (a, b, same = Object.is) => a.length === b.length && a.every((value, index) => same(value, b[index]));

/** At one place, implicit spans come first, then the others from the outside in. */
const inTextOrder = (a, b) => a.start - b.start || (b.end === b.start) - (a.end === a.start) || b.end - a.end;

export function sameState(a, b) {
  if (a === b || !a || !b) return a === b;
  const samePlace = a.start === b.start && a.end === b.end && sameList(a.fragments, b.fragments, (x, y) => sameList(x, y));
  return a.type === b.type && samePlace && sameKeys(a.attributes, b.attributes, Object.is) && sameKeys(a.links, b.links, sameList);
}

/** The state with only those links whose target passes the test. */
export function withLinks(state, keep) {
  const links = Object.entries(state.links).map(([slot, targets]) => [slot, targets.filter((target) => keep(target, slot))]);
  return { ...state, links: Object.fromEntries(links.filter(([, targets]) => targets.length)) };
}

export class Store extends EventTarget {
  items = [];
  rejections = []; // of suggestions; see suggestions.js
  undone = [];
  done = [];
  step = null;

  constructor(annotations) {
    super();
    this.byId = new Map();
    this.merge(annotations);
  }

  /** The items that exist, in the order of the text. */
  get live() {
    return (this.sorted ??= this.items.filter(({ state }) => state).sort((a, b) => inTextOrder(a.state, b.state)));
  }

  blank() {
    const item = { state: null, saved: null, id: null };
    this.items.push(item);
    return item;
  }

  itemFor(id) {
    if (!this.byId.has(id)) this.byId.set(id, Object.assign(this.blank(), { id }));
    return this.byId.get(id);
  }

  /** An item that was deleted and added again has a new id. Its old one may come back from the history. */
  register(item, id) {
    for (const [old, known] of this.byId) if (known === item) this.byId.delete(old);
    this.byId.set(id, item);
  }

  fromServer({ type, start, end, attributes, fragments, links }) {
    return { type, start, end, attributes, fragments, links: mapValues(links, (ids) => ids.map((id) => this.itemFor(id))) };
  }

  toServer(state) {
    return { ...state, links: mapValues(state.links, (targets) => targets.map(({ id }) => id)) };
  }

  /** Take on what the server has, except where the user has unsaved work. */
  merge(annotations) {
    const current = new Map(annotations.map((annotation) => [this.itemFor(annotation.id), annotation]));
    let differs = false;
    for (const item of [...this.items]) {
      const annotation = current.get(item);
      const saved = annotation ? this.fromServer(annotation) : null;
      if (!sameState(item.state, item.saved)) continue;
      if (annotation) Object.assign(item, { id: annotation.id, revision: annotation.revision, suggestedBy: annotation.suggested_by });
      if (sameState(saved, item.saved)) continue;
      this.adopt(item, saved);
      differs = true;
    }
    if (differs) this.changed();
  }

  /** Take another tab's version. Undoing an earlier step would silently overwrite it, so those steps are dropped. */
  adopt(item, saved) {
    item.state = item.saved = saved;
    if ([...this.done, ...this.undone].some((step) => step.has(item))) [this.done, this.undone] = [[], []];
  }

  /** Run `act`, whose edits are undone together. */
  edit(act) {
    const step = (this.step = new Map());
    const result = act();
    this.step = null;
    if (step.size) {
      this.done.push(step);
      this.undone = [];
      this.changed();
    }
    return result;
  }

  add(fields) {
    const item = this.blank();
    this.set(item, { attributes: {}, fragments: [], links: {}, ...fields });
    return item;
  }

  set(item, state) {
    if (sameState(item.state, state)) return;
    if (!this.step.has(item)) this.step.set(item, item.state);
    item.state = state;
    this.sorted = null;
  }

  update(item, fields) {
    this.set(item, { ...item.state, ...fields });
  }

  /** Drop the links to an item, but for those in the slots that pass the test. */
  unlink(item, keep = () => false) {
    for (const other of this.live) this.set(other, withLinks(other.state, (target, slot) => target !== item || keep(other, slot)));
  }

  remove(item) {
    this.unlink(item);
    this.set(item, null);
  }

  /** Each returns the item that the step touched last, if there was a step. */
  undo = () => this.swap(this.done, this.undone);
  redo = () => this.swap(this.undone, this.done);

  swap(from, to) {
    const step = from.pop();
    if (!step) return null;
    for (const [item, state] of step) {
      step.set(item, item.state);
      item.state = state;
    }
    to.push(step);
    this.changed();
    return [...step.keys()].at(-1);
  }

  changed() {
    this.sorted = null;
    this.dispatchEvent(new Event("change"));
  }
}
