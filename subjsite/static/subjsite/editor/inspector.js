// The panel that shows what the keys would do now. Each key is a button too.
import { partsOf, shortName } from "../appearance.js";
import { chipFor, hint, quote } from "../describe.js";
import { element, own } from "../dom.js";

export const kbd = (key) => key && element("kbd", {}, key.length === 1 ? key.toUpperCase() : key);
export const row = (label, ...children) => element("div", { className: "row" }, label && hint(label), element("div", {}, ...children));

export function button(key, label, onclick, pressed) {
  const node = element("button", { className: "small", onclick }, kbd(key), key && " ", ...[label].flat());
  if (pressed !== undefined) node.ariaPressed = String(pressed);
  return node;
}

function choices({ values, keys }, current, choose) {
  return values.filter((value) => Object.hasOwn(keys, value)).map((value) => button(keys[value], value, () => choose(value), value === current));
}

/** A field for the values that have no key. `set` takes undefined for none. */
function field({ name, kind, values, keys }, current, set) {
  if (kind === "text" || kind === "number") {
    const read = ({ value }) => (value === "" ? undefined : kind === "number" ? Number(value) : value);
    const onkeydown = ({ key }) => key === "Enter" && document.getElementById("text").focus({ preventScroll: true });
    return element("input", { type: kind, step: "any", value: current ?? "", ariaLabel: name, onkeydown, onchange: ({ target }) => set(read(target)) });
  }
  const rest = kind === "flag" ? [true, false] : values.filter((value) => !Object.hasOwn(keys, value));
  const options = [undefined, ...rest].map((value) => element("option", { selected: value === current }, String(value ?? "…")));
  return rest.length > 0 && element("select", { ariaLabel: name, onchange: ({ target }) => set(rest[target.selectedIndex - 1]) }, ...options);
}

export class Inspector {
  unfolded = false;

  constructor(root, actions, text) {
    Object.assign(this, { root, actions, text });
  }

  /** Draws the panel anew. The keyboard's focus stays on the control at the same position. */
  show(...children) {
    const controls = () => [...this.root.querySelectorAll("button, input, select, summary")];
    const focused = controls().indexOf(document.activeElement);
    if (this.drawing) return; // removing a field that has the focus makes it report a change
    this.drawing = true;
    this.root.replaceChildren(...children.filter(Boolean));
    this.drawing = false;
    const quoted = this.root.querySelector("q")?.textContent;
    if (quoted !== this.quoted) this.root.parentElement.scrollTop = 0; // a narrow window scrolls it with the panels
    this.quoted = quoted;
    if (focused >= 0) (controls()[focused] ?? document.getElementById("text")).focus({ preventScroll: true });
  }

  showSpans() {
    const { linking, selection, active } = this.actions;
    if (linking) this.show(...this.linkPicker(linking));
    else if (selection) this.show(...this.typePicker(selection));
    else if (active) this.show(...this.span(active));
    else this.show(element("p", { className: "hint" }, "Select words with the mouse or the arrow keys, then press a type's key. ", kbd("?"), " lists the keys."));
  }

  words([start, end]) {
    return start === end ? element("em", {}, "An implicit span, with no words") : quote({ start, end, attributes: {} }, this.text);
  }

  typePicker(selection) {
    const { actions } = this;
    const type = ({ name, key, colour }) => button(key, [chipFor({ colour, label: shortName(name) }), name], () => actions.create(name));
    const last = actions.last?.state;
    return [
      element("p", {}, this.words(selection)),
      row("", ...actions.scheme.types.filter(({ name }) => name !== "sentence").map(type)),
      last &&
        row(
          `The last ${last.type}`,
          button("r", "repeat", () => actions.repeat()),
          button("f", "add these words", () => actions.addFragment()),
          button("=", "move it here", () => actions.moveLastHere()),
        ),
    ];
  }

  linkPicker({ from, slot }) {
    const { actions } = this;
    const candidate = actions.selection ? this.words(actions.selection) : actions.active && quote(actions.active.state, this.text);
    const target = slot.target || "span";
    return [
      element("p", {}, element("strong", {}, slot.name), " of ", quote(from.state, this.text)),
      element("p", { className: "hint" }, `Click a marked ${target} or step to it with `, kbd("j"), " and ", kbd("k"), slot.target ? `, or select words for a new ${target}.` : "."),
      row(
        "",
        candidate && button("Enter", ["link ", candidate], () => actions.finishLink()),
        actions.hasWriter(slot) && button("w", "the writer alone", () => actions.linkWriter(slot, from)),
        button("Esc", "cancel", () => actions.cancelLink()),
      ),
    ];
  }

  span(item) {
    const { actions } = this;
    const { state } = item;
    const type = actions.typeNamed(state.type);
    const attribute = (it) => {
      const current = own(state.attributes, it.name);
      const keyed = choices(it, current, (value) => actions.toggleValue(it.name, value));
      return row(it.name, ...keyed, field(it, current, (value) => actions.setValue(it.name, value, item)));
    };
    const prominent = (it) => Object.keys(it.keys).length || Object.hasOwn(state.attributes, it.name);
    const folded = type.attributes.filter((it) => !prominent(it));
    const types = actions.scheme.types.map(({ name }) => element("option", { value: name, selected: name === state.type }, name));
    const more = element("details", { open: this.unfolded }, element("summary", {}, "More attributes"));
    // Lists are slow to lay out, so the folded ones are made only when they are wanted.
    more.ontoggle = () => (this.unfolded = more.open) && more.children.length === 1 && more.append(...folded.map(attribute));
    if (this.unfolded) more.append(...folded.map(attribute));
    return [
      element("div", { className: "actions" }, element("select", { ariaLabel: "Type", onchange: ({ target }) => actions.retype(target.value) }, ...types), button("Del", "delete", () => actions.remove())),
      element("p", {}, ...this.parts(state)),
      item.suggestedBy && element("p", { className: "hint" }, `Suggested by ${item.suggestedBy}.`),
      item.refused === state && element("p", { className: "notice error" }, `Not saved. ${item.refusal}`),
      ...type.attributes.filter(prominent).map(attribute),
      ...type.links.map((slot) => this.links(state, slot)),
      folded.length > 0 && more,
    ];
  }

  parts(state) {
    const parts = partsOf(state);
    if (parts.length === 1) return [quote(state, this.text)];
    return parts.map((part) => this.removable(this.words(part), "Remove this part", () => this.actions.setParts(parts.filter((other) => other !== part))));
  }

  links(state, slot) {
    const { actions } = this;
    const link = (target, index) => target.state && this.removable(quote(target.state, this.text), "Remove this link", () => actions.removeLink(slot.name, index));
    const chain = (own(state.links, slot.name) ?? []).flatMap((target, index) => [index > 0 && actions.hasWriter(slot) && "→", link(target, index)]);
    return row(slot.name, ...chain, button(slot.key, "add", () => actions.startLink(slot)));
  }

  removable(content, ariaLabel, onclick) {
    return element("span", { className: "part" }, content, element("button", { className: "small", ariaLabel, title: ariaLabel, onclick }, "×"));
  }

  showSentence(mode) {
    const labels = mode.labels();
    if (!mode.current) return this.show(element("p", { className: "hint" }, "This document has no sentences."));
    const values = labels[mode.index]?.state.attributes ?? {};
    const attribute = (it) => {
      const label = (value) => value !== undefined && mode.label(it.name, value);
      return row(it.name, ...choices(it, own(values, it.name), label), field(it, own(values, it.name), label));
    };
    const progress = `Sentence ${mode.index + 1} of ${labels.length}; ${labels.filter(Boolean).length} labelled.`;
    this.show(element("p", {}, progress), ...mode.type.attributes.map(attribute));
  }
}

/** The scheme's keys, as rows of the help table. */
export function schemeKeys(types) {
  const line = (key, ...words) => element("tr", {}, element("td", {}, kbd(key)), element("td", {}, ...words));
  const keysOf = ({ attributes, links }) => [...attributes.flatMap(({ keys }) => Object.entries(keys)), ...links.filter(({ key }) => key).map(({ name, key }) => [name, key])];
  return types.map((type) => line(type.key, element("strong", {}, type.name), element("br"), hint(keysOf(type).map(([name, key]) => `${key.toUpperCase()} ${name}`).join(" · "))));
}
