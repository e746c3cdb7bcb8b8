// The reader: a document with the chosen layers and clues, and what lies at the place that was clicked.
import { colourOf, markOf, shortName } from "./appearance.js";
import { chipFor, describe, hint } from "./describe.js";
import { byId, element, isTyping } from "./dom.js";
import { lastAtMost } from "./offsets.js";
import { TextView } from "./text-view.js";

const { record, scheme } = JSON.parse(byId("data").textContent);
const root = byId("text");
const view = new TextView(root, record.text);
const annotations = new Map(record.annotations.map((annotation) => [annotation.id, annotation]));
const marks = record.annotations.map((annotation) => markOf(annotation, scheme));
const models = record.layers.filter(({ kind }) => kind === "model").map(({ name }) => name);
const shownLayers = new Set(firstLayers());
const hiddenTypes = new Set();
let clueMarks = [];
let shown = [];
let place = null;

/** Gold or else everyone's work, and one model: the one asked for, or the newest. */
function firstLayers() {
  const people = record.layers.filter(({ kind }) => kind !== "model").map(({ name }) => name);
  const predictions = record.annotations.filter(({ layer }) => models.includes(layer));
  const newest = predictions.reduce((best, other) => (other.id > best.id ? other : best), { id: 0 }).layer;
  const model = new URLSearchParams(location.search).get("layer") ?? newest;
  return [...(people.includes("gold") ? ["gold"] : people), ...models.filter((name) => name === model)];
}

function toggle(checked, onChange, ...label) {
  const box = element("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return element("label", { className: "toggle" }, box, ...label);
}

function fill(fieldset, rows) {
  fieldset.replaceChildren(fieldset.querySelector("legend"), ...rows);
  fieldset.hidden = !rows.length;
}

function draw() {
  shown = [...marks.filter(({ annotation }) => shownLayers.has(annotation.layer)), ...clueMarks];
  view.draw(shown.filter(({ annotation }) => !hiddenTypes.has(annotation.type)));
  if (place !== null) inspect(place);
}

function listTypes() {
  const row = ([type, own]) => {
    const key = type === "clue" ? element("span", { className: "clue" }, "word") : chipFor({ colour: colourOf(type, scheme), label: shortName(type) });
    const change = (on) => (hiddenTypes[on ? "delete" : "add"](type), draw());
    return toggle(!hiddenTypes.has(type), change, key, type, hint(own.length));
  };
  fill(byId("types"), [...Map.groupBy(shown, ({ annotation }) => annotation.type)].map(row));
}

function listLayers() {
  const row = ({ name, kind }) => {
    const change = (on) => (shownLayers[on ? "add" : "delete"](name), draw(), listTypes());
    return toggle(shownLayers.has(name), change, name, hint(kind === name ? "" : kind));
  };
  fill(byId("layers"), record.layers.map(row));
}

function detail(mark) {
  const { type, layer } = mark.annotation;
  const heading = element("p", {}, mark.label && chipFor(mark), element("strong", {}, type), " ", hint(layer));
  return element("div", { className: "detail" }, heading, ...describe(mark.annotation, view.text, (id) => annotations.get(id)));
}

/** Show what covers [start, end], and why the shown models judged its sentence as they did. */
async function inspect(span) {
  place = span;
  const [start, end] = span;
  const touches = ([from, to]) => (from === to ? start <= from && from <= end : from < end && start < to);
  const explained = ({ layer, type }) => models.includes(layer) && ["sentence", "undecided", "clue", "clue-use", "sense"].includes(type);
  const found = shown.filter(({ annotation, parts }) => !explained(annotation) && parts.some(touches));
  const sentence = record.sentences.find(([from, to]) => from <= start && start < to);
  view.highlight("current", sentence ? [sentence] : []);

  const asked = new URLSearchParams(models.filter((name) => shownLayers.has(name)).map((name) => ["layer", name]));
  const answer = asked.size ? await fetch(`${root.dataset.verdicts.replace(/0\/$/, start)}/?${asked}`) : null;
  const verdicts = answer?.ok && !answer.redirected ? (await answer.text()).trim() : "";
  if (place !== span) return;
  byId("verdicts").innerHTML = verdicts; // the server's template, which escapes what users wrote
  byId("details").replaceChildren(...found.map(detail));
  if (!found.length && !verdicts) byId("details").append(element("p", { className: "hint" }, "Nothing is marked here."));
}

function goToSentence(index) {
  const sentence = record.sentences[index];
  if (!sentence) return;
  inspect(sentence);
  view.reveal(sentence[0]);
}

const sentenceAt = (offset) => lastAtMost(record.sentences, offset, ([start]) => start);

root.addEventListener("click", ({ target, clientX, clientY }) => {
  const offset = view.markOfChip.get(target)?.parts[0][0] ?? view.offsetAtPoint(clientX, clientY);
  if (offset !== null) inspect([offset, offset + 1]);
});

document.addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key.toLowerCase()];
  if (!step || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  goToSentence(place ? sentenceAt(place[0]) + step : 0);
});

async function showClues(lexicon) {
  const answer = lexicon && (await fetch(`${root.dataset.clues}?${new URLSearchParams({ lexicon })}`));
  const clues = answer?.ok ? await answer.json() : [];
  clueMarks = clues.map((clue) => markOf({ ...clue, layer: lexicon }, scheme));
  draw();
  listTypes();
}

draw();
listLayers();
listTypes();
if (/^#\d+$/.test(location.hash)) {
  const offset = Math.min(Number(location.hash.slice(1)), view.text.length - 1);
  inspect([offset, offset + 1]);
  view.reveal(offset);
}

const chooser = byId("lexicon");
chooser?.addEventListener("change", () => showClues(chooser.value));
if (chooser && !shown.some(({ annotation }) => ["clue", "clue-use"].includes(annotation.type))) {
  chooser.value = chooser.querySelector("[data-default]")?.value ?? "";
  showClues(chooser.value);
}
