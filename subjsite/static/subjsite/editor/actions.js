// What the user can do to spans. Keys, clicks and the inspector's buttons all come here.
import { own } from "../dom.js";
import { withLinks } from "./store.js";

const SOURCE = "nested-source";
const WRITER = "w";

export class Actions extends EventTarget {
  selection = null; // [start, end] of the words that a key would mark
  active = null; // the chosen span
  last = null; // the span that was chosen last, which R copies and F extends
  linking = null; // {from, slot} while the user picks a link's target
  cursor = 0; // where the arrow keys go on from

  constructor(store, scheme) {
    super();
    Object.assign(this, { store, scheme });
    store.addEventListener("change", () => {
      if (this.linking && !this.linking.from.state) this.linking = null;
      if (this.active && !this.active.state) this.active = null;
      this.changed();
    });
  }

  typeNamed(name) {
    return this.scheme.types.find((type) => type.name === name) ?? { name, attributes: [], links: [] };
  }

  select(range) {
    [this.selection, this.active] = [range, null];
    if (range) this.cursor = range[0];
    this.changed();
  }

  choose(item) {
    [this.selection, this.active] = [null, item?.state ? item : null];
    if (this.active) this.cursor = item.state.start;
    if (this.active && !this.linking) this.last = item;
    this.changed();
  }

  /** The spans that J and K reach: all of them, or the ones that the link being made may point to. */
  get reachable() {
    const target = this.linking?.slot.target;
    return target ? this.store.live.filter(({ state }) => state.type === target) : this.store.live;
  }

  step(direction) {
    const spans = this.reachable;
    const at = spans.indexOf(this.active);
    const near = direction > 0 ? spans.find(({ state }) => state.start >= this.cursor) : spans.findLast(({ state }) => state.start <= this.cursor);
    const found = at >= 0 ? spans[at + direction] : (near ?? spans.at(direction > 0 ? -1 : 0));
    if (found) this.choose(found);
  }

  draft(type, attributes = {}) {
    const [start, end] = this.selection;
    const { implicit, id, ...kept } = attributes; // an id names one span, and being implicit follows from the words
    const canBeImplicit = this.typeNamed(type).attributes.some(({ name, values }) => name === "implicit" && values.includes("true"));
    return { type, start, end, attributes: start === end && canBeImplicit ? { ...kept, implicit: "true" } : kept };
  }

  create(type) {
    if (this.selection) this.choose(this.store.edit(() => this.store.add(this.draft(type))));
  }

  /** A span like the last one, with the same source. Its attitudes and targets were its own. */
  repeat() {
    const model = this.last?.state;
    if (!this.selection || !model) return;
    const { links } = withLinks(model, (target, slot) => slot === SOURCE);
    this.choose(this.store.edit(() => this.store.add({ ...this.draft(model.type, model.attributes), links })));
  }

  change(fields, item = this.active) {
    if (item?.state) this.store.edit(() => this.store.update(item, fields));
  }

  /** Keeps the values and links that the new type has too. */
  retype(name) {
    const [item, type] = [this.active, this.typeNamed(name)];
    const fits = ([key, value]) => type.attributes.some((it) => it.name === key && (it.kind !== "choice" || it.values.includes(value)));
    const accepts = (owner, slot, target) => owner.links.some((it) => it.name === slot && ["", target].includes(it.target));
    const { links } = withLinks(item.state, (target, slot) => accepts(type, slot, target.state?.type));
    this.store.edit(() => {
      this.store.unlink(item, (other, slot) => accepts(this.typeNamed(other.state.type), slot, name));
      this.store.update(item, { type: name, attributes: Object.fromEntries(Object.entries(item.state.attributes).filter(fits)), links });
    });
  }

  /** An undefined value clears the attribute. */
  setValue(name, value, item = this.active) {
    if (!item?.state) return;
    const attributes = { ...item.state.attributes, [name]: value };
    if (value === undefined) delete attributes[name];
    this.change({ attributes }, item);
  }

  toggleValue(name, value) {
    this.setValue(name, this.active.state.attributes[name] === value ? undefined : value);
  }

  moveTo([start, end], item = this.active) {
    this.change({ start, end }, item);
    this.choose(item);
  }

  moveLastHere() {
    if (this.selection && this.last?.state) this.moveTo(this.selection, this.last);
  }

  addFragment() {
    const [item, part] = [this.last, this.selection];
    if (!item?.state || !part || part[0] === part[1]) return;
    const others = [[item.state.start, item.state.end], ...item.state.fragments];
    const touched = others.filter(([start, end]) => start <= part[1] && part[0] <= end);
    const joined = [Math.min(part[0], ...touched.map(([start]) => start)), Math.max(part[1], ...touched.map(([, end]) => end))];
    this.setParts([...others.filter((other) => !touched.includes(other)), joined], item);
  }

  setParts(parts, item = this.active) {
    const [[start, end], ...fragments] = parts.toSorted((a, b) => a[0] - b[0]);
    this.change({ start, end, fragments }, item);
    this.choose(item);
  }

  remove() {
    const item = this.active;
    if (item) this.store.edit(() => this.store.remove(item));
  }

  startLink(slot) {
    this.linking = { from: this.active, slot };
    this.choose(null);
  }

  /** Link to the chosen span, or to a new one on the selected words. A chain of sources starts at the writer. */
  finishLink() {
    const { from, slot } = this.linking;
    const isNew = this.selection && slot.target;
    if (!isNew && !this.reachable.includes(this.active)) return;
    this.store.edit(() => {
      const chain = own(from.state.links, slot.name) ?? [];
      const target = isNew ? this.store.add(this.draft(slot.target)) : this.active;
      const start = this.hasWriter(slot) && !chain.length ? this.writer(slot.target) : null;
      const added = start && start !== target ? [start, target] : [target];
      this.store.update(from, { links: { ...from.state.links, [slot.name]: [...chain, ...added] } });
    });
    this.cancelLink();
  }

  /** The source is the writer alone. */
  linkWriter(slot, item = this.active) {
    this.store.edit(() => this.store.update(item, { links: { ...item.state.links, [slot.name]: [this.writer(slot.target)] } }));
    this.linking = null;
    this.choose(item);
  }

  /** As in MPQA, the writer is an empty agent with the id "w" at the start of the text. */
  writer(type) {
    const named = this.typeNamed(type).attributes.some(({ name }) => name === "id");
    const isWriter = ({ state }) => state.type === type && (named ? state.attributes.id === WRITER : state.end === 0);
    return this.store.live.find(isWriter) ?? this.store.add({ type, start: 0, end: 0, attributes: named ? { id: WRITER } : {} });
  }

  hasWriter = (slot) => slot.name === SOURCE && Boolean(slot.target);

  cancelLink() {
    const { from } = this.linking;
    this.linking = null;
    this.choose(from);
  }

  removeLink(slot, index) {
    const links = { ...this.active.state.links, [slot]: this.active.state.links[slot].toSpliced(index, 1) };
    this.change(withLinks({ links }, () => true));
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }
}
