// Puts the editor together, draws it after each change, and handles the keys that both modes have.
import { markOf, partsOf } from "../appearance.js";
import { byId, isTyping } from "../dom.js";
import { TextView } from "../text-view.js";
import { Actions } from "./actions.js";
import { call } from "./api.js";
import { Inspector, schemeKeys } from "./inspector.js";
import { Panels } from "./panels.js";
import { Saver } from "./saver.js";
import { SentenceMode } from "./sentence-mode.js";
import { SpanList } from "./span-list.js";
import { SpanMode } from "./span-mode.js";
import { chooseVersion, complain, watch } from "./status.js";
import { Store } from "./store.js";
import { Suggestions } from "./suggestions.js";

const data = JSON.parse(byId("data").textContent);
const { record, scheme } = data;
const bySentence = data.mode === "sentences";
const view = new TextView(byId("text"), record.text);
const store = new Store(record.annotations);
const saver = new Saver(store, data, (mine, theirs) => chooseVersion(mine, theirs, view.text));
const actions = new Actions(store, scheme);
const mode = new (bySentence ? SentenceMode : SpanMode)(actions, view, record.sentences);
const inspector = new Inspector(byId("inspector"), actions, view.text);
const suggestions = new Suggestions(actions, view, byId("suggestions"));
const marks = new WeakMap();

function markFor(item) {
  if (!marks.has(item.state)) marks.set(item.state, { ...markOf(item.state, scheme), item });
  return marks.get(item.state);
}

function goTo(item) {
  if (bySentence) mode.goToOffset((item.state ?? item.saved)?.start ?? null);
  else if (!suggestions.revisit(item)) actions.choose(item);
}

const list = new SpanList(byId("list"), view.text, markFor, (item) => (bySentence ? goTo(item) : mode.pick([item])));
const suggested = () => suggestions.current?.mark.parts[0];
const focus = () => (bySentence ? mode.current : (actions.selection ?? suggested() ?? (actions.active && partsOf(actions.active.state)[0])));
const panels = new Panels(saver, focus, complain);

function draw() {
  const { selection, active, linking } = actions;
  const items = bySentence ? store.live.filter(({ state }) => state.type === "sentence") : store.live;
  const caret = selection && selection[0] === selection[1] ? [{ parts: [selection], label: "here", colour: "var(--accent)", classes: [] }] : [];
  // The browser's selection follows, so that the words can be copied, but it must not end a drag or take a field's caret.
  // Changing it forces a layout, so it is cleared before the page changes and set after.
  const follows = !bySentence && !mode.pressed && !document.activeElement.matches("input, textarea");
  if (follows) getSelection().removeAllRanges();
  view.draw([...items.map(markFor), ...suggestions.open.map(({ mark }) => mark), ...caret]);
  view.highlight("current", active && !bySentence ? partsOf(active.state) : [focus()].filter(Boolean));
  const linked = Object.values((linking?.from ?? active)?.state.links ?? {}).flat().concat(linking?.from ?? []);
  view.highlight("linked", linked.filter(({ state }) => state).flatMap(({ state }) => partsOf(state)));
  view.emphasise(active ? markFor(active) : suggestions.current?.mark);
  list.show(linking ? actions.reachable : items, bySentence ? mode.labels()[mode.index] : active);
  if (bySentence) inspector.showSentence(mode);
  else if (suggestions.current) inspector.show(...suggestions.details());
  else inspector.showSpans();
  suggestions.showBanner();
  byId("undo").disabled = !store.done.length;
  byId("redo").disabled = !store.undone.length;
  if (follows && selection && !caret.length) getSelection().addRange(view.rangeOf(...selection));
}

let [revealed, frame] = [null, null];
actions.addEventListener("change", () => {
  frame ??= Promise.resolve().then(() => {
    frame = null;
    draw();
    // Only a move scrolls. A save, or a refresh from another tab, leaves the page where the user put it.
    const place = focus();
    if (place && String(place) !== revealed) requestAnimationFrame(() => (view.reveal(place[0]), list.reveal()));
    revealed = String(place);
  });
});

function travel(step) {
  const item = step();
  if (item) goTo(item);
}

async function setFinished(method, then) {
  if (!(await saver.save())) return;
  const query = new URLSearchParams(saver.layer);
  const { status, body } = await call(method, `documents/${data.id}/completion/?${query}`, { ...saver.layer, expressions: data.expressions });
  if (status === 200 || status === 204) then();
  else complain(body.detail);
}

const commands = {
  undo: () => travel(store.undo),
  redo: () => travel(store.redo),
  finish: () => setFinished("PUT", () => location.assign(byId("finish").dataset.next)),
  reopen: () => setFinished("DELETE", () => location.reload()),
  "show-help": () => byId("help").showModal(),
};
for (const [id, command] of Object.entries(commands)) byId(id)?.addEventListener("click", command);

function commonCommand({ ctrlKey, metaKey, shiftKey, altKey }, key) {
  if (ctrlKey || metaKey) return { z: shiftKey ? commands.redo : commands.undo, y: commands.redo, enter: commands.finish }[key];
  const panel = !altKey && { g: "guidelines", q: "comments", h: "history" }[key];
  return panel ? () => panels.toggle(panel) : key === "?" && commands["show-help"];
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (document.querySelector("dialog[open]")) return;
  if (isTyping(event)) {
    if (key === "escape") view.root.focus({ preventScroll: true });
    if (key === "enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
    return;
  }
  if (key === "enter" && event.target.matches("button, a, summary") && !actions.linking && !event.ctrlKey && !event.metaKey) return;
  if (key.startsWith("arrow") && event.target.id === "guidelines") return;
  const command = commonCommand(event, key);
  if (command) command();
  if (command || suggestions.press(event, key) || mode.press(event, key)) event.preventDefault();
});

// A list that was used with the mouse would otherwise swallow the next keys.
byId("inspector").addEventListener("change", ({ target }) => target.matches("select:hover, select:not(:focus-visible)") && view.root.focus({ preventScroll: true }), true);
saver.addEventListener("change", () => actions.active?.state && actions.active.refused === actions.active.state && actions.changed());
addEventListener("focus", () => saver.refresh());
byId("scheme-keys").append(...schemeKeys(scheme.types.filter(({ name, key }) => (bySentence ? name === "sentence" : key))));
watch(saver);
const wanted = store.byId.get(Number(location.hash.slice(1)));
if (wanted) goTo(wanted);
const words = /^#(\d+)-(\d+)$/.exec(location.hash)?.slice(1).map(Number);
if (words && bySentence) mode.goToOffset(words[0]);
else if (words && words[0] < words[1] && words[1] <= view.text.length) actions.select(words);
if (!bySentence && !data.gold) suggestions.load(data.id);
actions.changed();
view.root.focus({ preventScroll: true });
