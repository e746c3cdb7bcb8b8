// Splitting and merging sentences. Nothing is stored until the form is sent.
import { byId, element } from "./dom.js";
import { CodePoints } from "./offsets.js";

const TOKEN = /[\p{L}\p{N}\p{M}]+|[^\s\p{L}\p{N}]+/gu;
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const keyOf = ([start, end]) => `${start}-${end}`;

const data = JSON.parse(byId("data").textContent);
const text = new CodePoints(data.text);
const [form, list] = [byId("boundaries"), byId("sentences")];
const stored = new Set(data.sentences.map(keyOf));
const earlier = data.draft ? [data.sentences] : [];
const drawn = new Map();
let sentences = data.draft ?? data.sentences;
let caret = null;
let saving = false;

function trimmed([start, end]) {
  const piece = text.slice(start, end);
  const first = start + piece.length - piece.trimStart().length;
  return [first, Math.max(first, end - piece.length + piece.trimEnd().length)];
}

function row(span, outside) {
  const piece = text.slice(...span);
  const words = element("p", { className: "prose" });
  let position = 0;
  for (const { 0: token, index } of piece.matchAll(TOKEN)) {
    const word = element("span", { className: "word" }, token);
    word.dataset.start = text.toPoint(text.toUnit(span[0]) + index);
    words.append(piece.slice(position, index), word);
    position = index + token.length;
  }
  const state = outside ? "outside" : stored.has(keyOf(span)) ? "" : "changed";
  const [start, end] = trimmed(span);
  const labels = outside ? [] : data.labels.filter((label) => label.start === start && label.end === end);
  if (state) words.append(" ", element("span", { className: "badge" }, outside ? "in no sentence" : "changed"));
  for (const label of labels) words.append(" ", element("span", { className: "badge" }, describe(label)));
  return Object.assign(element("li", { className: state }, words), { span, outside });
}

const describe = (label) => `${label.layer}: ${Object.values(label.attributes).join(", ") || "no value"}`;

/** The sentences, and the stretches of text that lie in none. */
function rows() {
  const found = [];
  let position = 0;
  for (const span of [...sentences, [text.length, text.length]]) {
    if (position < span[0]) found.push([trimmed([position, span[0]]), true]);
    found.push([span, false]);
    position = Math.max(position, span[1]);
  }
  return found
    .filter(([span]) => text.slice(...span).trim())
    .map(([span, outside]) => {
      const key = keyOf(span) + outside;
      if (!drawn.has(key)) drawn.set(key, row(span, outside));
      return drawn.get(key);
    });
}

function draw() {
  list.firstElementChild.replaceChildren(...rows());
  const changed = isChanged();
  const spans = new Set(sentences.map((span) => keyOf(trimmed(span))));
  const stranded = data.labels.filter((label) => !spans.has(keyOf([label.start, label.end])));
  const quoted = (label) => element("li", {}, `${describe(label)}, on “${text.slice(label.start, label.end)}”`);
  byId("stranded").hidden = !stranded.length;
  byId("stranded").lastElementChild.replaceChildren(...stranded.map(quoted));
  byId("save").disabled = !changed;
  byId("undo").disabled = !earlier.length;
  byId("effects").textContent = changed ? effects(stranded) : counted(sentences.length, "sentence");
  form.elements.sentences.value = sentences.map(keyOf).join(" ");
}

const isChanged = () => sentences.length !== stored.size || sentences.some((span) => !stored.has(keyOf(span)));

function effects(stranded) {
  const predictions = Number(form.dataset.predictions);
  const labels = stranded.filter((label) => label.fits).length;
  const removal = predictions ? ` and removes ${counted(predictions, "stale prediction")}` : "";
  const warning = labels ? ` ${counted(labels, "sentence label")} will be kept, but no longer count.` : "";
  return `Not saved yet. Saving redoes the analysis${removal}.${warning}`;
}

/** The sentences that a word's boundary replaces, and those that take their place. */
function correctionAt(word) {
  const item = word.closest("li");
  const [span, offset] = [item.span, Number(word.dataset.start)];
  if (item.outside) return [[], [span]];
  if (word.previousElementSibling) return [[span], [trimmed([span[0], offset]), trimmed([offset, span[1]])]];
  let above = item.previousElementSibling;
  while (above?.outside) above = above.previousElementSibling;
  if (!above) return [[], []];
  const merged = [above.span[0], Math.max(above.span[1], span[1])];
  return [sentences.filter(([start, end]) => start >= merged[0] && end <= merged[1]), [merged]];
}

function toggle(word) {
  const [removed, added] = correctionAt(word);
  if (!added.length) return moveTo(word);
  const gone = new Set(removed.map(keyOf));
  earlier.push(sentences);
  // Undoing a split by merging must give back the stored sentence, with whatever white space it had at its ends.
  const asStored = (span) => data.sentences.find((old) => keyOf(trimmed(old)) === keyOf(trimmed(span))) ?? span;
  show([...sentences.filter((span) => !gone.has(keyOf(span))), ...added.map(asStored)], word);
}

function show(spans, word = caret) {
  sentences = spans.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  draw();
  moveTo(word && list.querySelector(`[data-start="${word.dataset.start}"]`));
}

function moveTo(word) {
  if (!word) return;
  caret?.classList.remove("caret");
  (caret = word).classList.add("caret");
  caret.scrollIntoView({ block: "nearest" });
  byId("caret").textContent = `${word.textContent}${word.previousElementSibling ? "" : ", begins a sentence"}`;
}

const wordsOf = (item) => [...(item?.querySelectorAll(".word") ?? [])];
const undo = () => earlier.length && show(earlier.pop());

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (event.key === "z") undo();
    if (event.key === "Enter" && isChanged()) form.requestSubmit();
    return;
  }
  if (!caret) return;
  const item = caret.closest("li");
  const [above, own, below] = [item.previousElementSibling, item, item.nextElementSibling].map(wordsOf);
  const index = own.indexOf(caret);
  const action = {
    ArrowRight: () => moveTo(own[index + 1] ?? below[0]),
    ArrowLeft: () => moveTo(own[index - 1] ?? above.at(-1)),
    ArrowDown: () => moveTo(below[0]),
    ArrowUp: () => moveTo(index ? own[0] : above[0]),
    Home: () => moveTo(own[0]),
    End: () => moveTo(own.at(-1)),
    Enter: () => toggle(caret),
    Backspace: () => item.outside || toggle(own[0]),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

if (form) {
  draw();
  list.addEventListener("click", ({ target }) => target.matches(".word") && toggle(target));
  list.addEventListener("keydown", onKey);
  list.addEventListener("focus", () => caret || !list.matches(":focus-visible") || moveTo(wordsOf(list)[0]));
  byId("undo").addEventListener("click", undo);
  form.addEventListener("submit", () => {
    saving = true;
    Object.assign(byId("save"), { disabled: true, textContent: "Analysing…" });
  });
  addEventListener("beforeunload", (event) => isChanged() && !saving && event.preventDefault());
}
