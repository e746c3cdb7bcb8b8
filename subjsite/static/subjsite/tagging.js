// Tagging a word's uses with one key each. A key moves on at once, and the saves follow in order.
import { byId, element, isTyping } from "./dom.js";
import { randomKey } from "./editor/api.js";
import { Outbox, reasonOf } from "./outbox.js";

const REORDER_AFTER = 5;
const AHEAD = 30;
const SHOWN = 10;
const SKIPPED = "skipped";
const REFUSED = "not saved";

const { search, uses, tagged, total } = JSON.parse(byId("tagging").textContent);
const decisions = []; // {use, label, annotation}
const outbox = new Outbox(draw);
let waiting = uses;
let sinceReorder = 0;
let reordering = false;
let exhausted = uses.length === total - tagged;
let refused = "";

const placeOf = ({ document, start, end }) => `${document}-${start}-${end}`;
const untagged = () => decisions.filter(({ label }) => label === SKIPPED || label === REFUSED).length;
const taggedSoFar = () => tagged + decisions.length - untagged();

function decide(label) {
  if (!waiting.length) return;
  const decision = { use: waiting.shift(), label };
  decisions.push(decision);
  if (label !== SKIPPED) outbox.add(() => save(decision));
  if (++sinceReorder >= REORDER_AFTER) reorder();
}

function undo() {
  const decision = decisions.pop();
  if (!decision) return;
  waiting.unshift(decision.use);
  if (decision.label !== SKIPPED) outbox.add(() => remove(decision));
}

async function save(decision) {
  const { document, start, end, match, name } = decision.use;
  const tag = { type: "sense", start, end, attributes: { subjectivity: decision.label }, request_key: randomKey() };
  const answer = await outbox.insist("POST", `documents/${document}/annotations/`, tag);
  if (answer.status === 201) decision.annotation = answer.body;
  else {
    decision.label = REFUSED;
    refused = `The tag of “${match}” in ${name} was not saved. ${reasonOf(answer)}`;
  }
}

async function remove({ use, annotation }) {
  if (!annotation) return;
  const answer = await outbox.insist("DELETE", `annotations/${annotation.id}/?revision=${annotation.revision}`);
  if (answer.status === 204 || answer.status === 404) return;
  waiting = waiting.filter((other) => other !== use);
  refused = `The tag of “${use.match}” in ${use.name} was not undone. ${reasonOf(answer)}`;
}

/** Fetch the order that the saved tags give. The use that is on show stays. */
async function reorder() {
  if (reordering) return;
  [reordering, sinceReorder] = [true, 0];
  await outbox.drained;
  const answer = await outbox.insist("GET", `${search}&page_size=${AHEAD + untagged()}`);
  if (answer.status === 200) {
    const kept = waiting.slice(0, 1);
    const seen = new Set([...decisions.map(({ use }) => use), ...kept].map(placeOf));
    const fresh = answer.body.results.filter((use) => !seen.has(placeOf(use)));
    waiting = [...kept, ...fresh];
    exhausted = !answer.body.next || (!waiting.length && !sinceReorder);
  } else {
    exhausted = true;
    refused = `No more uses could be fetched. ${reasonOf(answer)}`;
  }
  reordering = false;
  draw();
}

function draw() {
  const [use] = waiting;
  if (!use && !exhausted) reorder();
  drawUse(use);
  setText("progress", `${taggedSoFar().toLocaleString("en")} of ${total.toLocaleString("en")} tagged`);
  setText("save-state", outbox.unsaved ? `${outbox.unsaved} unsaved` : "Saved");
  setText("trouble", `${refused} ${outbox.fault && `${outbox.fault} Trying again…`}`.trim());
  byId("trouble").hidden = !byId("trouble").textContent;
  byId("decided").replaceChildren(...decisions.slice(-SHOWN).reverse().map(row));
}

/** A screen reader repeats a live region whenever it is written to. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function drawUse(use) {
  byId("source").replaceChildren(use ? linkTo(use, use.name) : "");
  const place = use ? placeOf(use) : "";
  if (!use) {
    const ending = taggedSoFar() < total ? "No more uses. Reload to see those that you left untagged." : "Every use is tagged.";
    setText("use", exhausted ? ending : "Fetching more uses…");
  } else if (byId("use").dataset.place !== place) {
    const gap = /^[.,;:!?)]/.test(use.right) ? "" : " ";
    byId("use").replaceChildren(`${use.left} `, element("mark", {}, use.match), gap, use.right);
  }
  byId("use").dataset.place = place;
}

const linkTo = (use, text) => element("a", { href: `/documents/${use.document}/#${use.start}`, target: "_blank" }, text);

function row({ use, label }) {
  const cell = (className, content) => element("td", { className }, content);
  const cells = [cell("left", element("div", {}, use.left)), cell("keyword", linkTo(use, use.match)), cell("right", use.right)];
  return element("tr", {}, ...cells, cell("about", label));
}

const ACTIONS = { s: () => decide("subjective"), o: () => decide("objective"), j: () => decide(SKIPPED), z: undo };

function act(key) {
  ACTIONS[key]();
  draw();
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const modified = event.altKey || ((event.ctrlKey || event.metaKey) && (key !== "z" || event.shiftKey));
  if (!(key in ACTIONS) || modified || event.repeat || isTyping(event)) return;
  event.preventDefault();
  act(key);
});
for (const button of document.querySelectorAll("button[data-key]")) button.onclick = () => act(button.dataset.key);
draw();
