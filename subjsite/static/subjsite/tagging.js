// Tagging a word's uses with one key each. A key moves on at once, and the saves follow in order.
import { byId, element, isTyping } from "./dom.js";
import { call, randomKey } from "./editor/api.js";

const REORDER_AFTER = 5;
const AHEAD = 30;
const SHOWN = 10;
const RETRY_MS = 2000;
const SKIPPED = "skipped";
const REFUSED = "not saved";

const { search, uses, tagged, total } = JSON.parse(byId("tagging").textContent);
const decisions = []; // {use, label, annotation}
let waiting = uses;
let saves = Promise.resolve();
let unsaved = 0;
let sinceReorder = 0;
let reordering = false;
let exhausted = uses.length === total - tagged;
const troubles = { unsent: "", refused: "" };

const placeOf = ({ document, start, end }) => `${document}-${start}-${end}`;
const untagged = () => decisions.filter(({ label }) => label === SKIPPED || label === REFUSED).length;
const taggedSoFar = () => tagged + decisions.length - untagged();
const reasonOf = ({ body }) => body.detail ?? Object.values(body).flat().join(" ");

function decide(label) {
  if (!waiting.length) return;
  const decision = { use: waiting.shift(), label };
  decisions.push(decision);
  if (label !== SKIPPED) inTurn(() => save(decision));
  if (++sinceReorder >= REORDER_AFTER) reorder();
}

function undo() {
  const decision = decisions.pop();
  if (!decision) return;
  waiting.unshift(decision.use);
  if (decision.label !== SKIPPED) inTurn(() => remove(decision));
}

function inTurn(write) {
  unsaved++;
  saves = saves.then(write).then(() => {
    unsaved--;
    draw();
  });
}

async function save(decision) {
  const { document, start, end, match, name } = decision.use;
  const tag = { type: "sense", start, end, attributes: { subjectivity: decision.label }, request_key: randomKey() };
  const answer = await insist("POST", `documents/${document}/annotations/`, tag);
  if (answer.status === 201) decision.annotation = answer.body;
  else {
    decision.label = REFUSED;
    troubles.refused = `The tag of “${match}” in ${name} was not saved. ${reasonOf(answer)}`;
  }
}

async function remove({ use, annotation }) {
  if (!annotation) return;
  const answer = await insist("DELETE", `annotations/${annotation.id}/?revision=${annotation.revision}`);
  if (answer.status === 204 || answer.status === 404) return;
  waiting = waiting.filter((other) => other !== use);
  troubles.refused = `The tag of “${use.match}” in ${use.name} was not undone. ${reasonOf(answer)}`;
}

/** Repeat a request until the server has decided on it. The user may have to sign in again in another tab. */
async function insist(...request) {
  for (;;) {
    const answer = await call(...request);
    const undecided = [0, 401, 403, 429].includes(answer.status) || answer.status >= 500;
    troubles.unsent = undecided ? `${reasonOf(answer)} Trying again…` : "";
    if (!undecided) return answer;
    draw();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Fetch the order that the saved tags give. The use that is on show stays. */
async function reorder() {
  if (reordering) return;
  [reordering, sinceReorder] = [true, 0];
  await saves;
  const answer = await insist("GET", `${search}&page_size=${AHEAD + untagged()}`);
  if (answer.status === 200) {
    const kept = waiting.slice(0, 1);
    const seen = new Set([...decisions.map(({ use }) => use), ...kept].map(placeOf));
    const fresh = answer.body.results.filter((use) => !seen.has(placeOf(use)));
    waiting = [...kept, ...fresh];
    exhausted = !answer.body.next || (!waiting.length && !sinceReorder);
  } else {
    exhausted = true;
    troubles.refused = `No more uses could be fetched. ${reasonOf(answer)}`;
  }
  reordering = false;
  draw();
}

function draw() {
  const [use] = waiting;
  if (!use && !exhausted) reorder();
  drawUse(use);
  setText("progress", `${taggedSoFar().toLocaleString("en")} of ${total.toLocaleString("en")} tagged`);
  setText("save-state", unsaved ? `${unsaved} unsaved` : "Saved");
  setText("trouble", `${troubles.refused} ${troubles.unsent}`.trim());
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
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
for (const button of document.querySelectorAll("button[data-key]")) button.onclick = () => act(button.dataset.key);
draw();
