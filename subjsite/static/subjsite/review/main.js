// Judging a run's words by keyboard. The page moves on at once, and the outbox saves behind it.
import { byId, element, isTyping } from "../dom.js";
import { call } from "../editor/api.js";
import { Outbox, reasonOf } from "../outbox.js";
import { linesOf, showEvidence } from "./evidence.js";

const AHEAD = 20;
const PREFETCHED = 2;
const SHOWN_VERDICTS = 5;
const page = byId("review").dataset;
const verdicts = `projects/${page.project}/word-verdicts/`;
const outbox = new Outbox(() => (outbox.unsaved ? draw() : load()));
const skipped = new Set();

let words = []; // the first is on show
let steps = []; // what undo takes back: {candidate, before}, or {candidate} for a skip
let counts;
let askingPolarity = false;
let loadFault = "";
let refused = "";
let turn = 0; // an answer to a request from before the latest key press is out of date

/** Fetch the next words, which a hybrid run has ordered anew. The word on show stays. */
async function load() {
  const asked = ++turn;
  const query = new URLSearchParams({ limit: AHEAD + skipped.size });
  const first = !counts && new URLSearchParams(location.search).get("first");
  if (first) query.set("first", first);
  draw();
  const { status, body } = await call("GET", `bootstrap-runs/${page.run}/review/?${query}`);
  if (asked !== turn) return;
  loadFault = status === 200 ? "" : reasonOf({ body });
  if (!loadFault) {
    if (!counts) steps = body.recent.map((candidate) => ({ candidate, before: { value: "", polarity: "" } }));
    counts = body;
    words = [...words.slice(0, 1), ...body.words.filter(({ rank }) => !skipped.has(rank) && rank !== words[0]?.rank)];
  }
  draw();
}

function save(candidate, verdict) {
  counts.judged += Boolean(verdict.value) - Boolean(candidate.value);
  const { word, pos } = Object.assign(candidate, verdict);
  turn++;
  const request = verdict.value
    ? ["PUT", verdicts, { word, pos, run: Number(page.run), ...verdict }]
    : ["DELETE", `${verdicts}?${new URLSearchParams({ word, pos })}`];
  outbox.add(async () => {
    const answer = await outbox.insist(...request);
    if (answer.status !== 204) refused = `Your verdict on “${word}” was refused. ${reasonOf(answer)}`;
  });
}

function judge(value) {
  const [candidate] = words;
  if (!askingPolarity) steps.push({ candidate, before: { value: candidate.value, polarity: candidate.polarity } });
  save(candidate, { value, polarity: value === "objective" ? "" : candidate.polarity });
  askingPolarity = value !== "objective" && byId("with-polarity").checked;
  if (!askingPolarity) words.shift();
}

function givePolarity(polarity) {
  save(words[0], { value: words[0].value, polarity });
  askingPolarity = false;
  words.shift();
}

function skip() {
  const candidate = words.shift();
  if (!askingPolarity) {
    steps.push({ candidate });
    skipped.add(candidate.rank);
  }
  askingPolarity = false;
  if (!outbox.unsaved && words.length < AHEAD / 2) load();
}

function undo() {
  const { candidate, before } = steps.pop();
  if (before) save(candidate, before);
  skipped.delete(candidate.rank);
  words = [candidate, ...words.filter(({ rank }) => rank !== candidate.rank)];
  askingPolarity = false;
}

function unskip() {
  skipped.clear();
  steps = steps.filter(({ before }) => before);
  if (!outbox.unsaved) load();
}

function draw() {
  drawSaving();
  const [candidate] = words;
  const finished = Boolean(counts) && !candidate && counts.judged + skipped.size >= counts.proposed;
  byId("asking").hidden = !candidate;
  byId("finished").hidden = !finished;
  byId("unskip").hidden = !skipped.size;
  // While a save fails, further verdicts could only be lost with it.
  for (const button of document.querySelectorAll("[data-value], #skip")) button.disabled = !candidate || Boolean(outbox.fault);
  byId("undo").disabled = !steps.length || Boolean(outbox.fault);
  byId("polarities").disabled = !askingPolarity || Boolean(outbox.fault);
  byId("polarities").hidden = !askingPolarity && !byId("with-polarity").checked;
  byId("skip").lastChild.textContent = askingPolarity ? "Next" : "Skip";
  const given = steps.filter(({ before }) => before).slice(-SHOWN_VERDICTS).reverse();
  byId("recent").replaceChildren(
    ...given.map(({ candidate: { word, value, polarity } }) => element("li", {}, element("b", {}, word), ` ${value}`, polarity && `, ${polarity}`)),
  );
  showEvidence(candidate);
  if (counts) {
    Object.assign(byId("progress"), { max: counts.proposed, value: counts.judged });
    byId("count").textContent = `You have judged ${counts.judged.toLocaleString("en")} of ${counts.proposed.toLocaleString("en")}`;
  }
  if (!candidate) return;
  byId("word").textContent = candidate.word;
  byId("about").textContent = `${candidate.pos} · ${candidate.uses.toLocaleString("en")} use${candidate.uses === 1 ? "" : "s"} · rank ${candidate.rank}`;
  for (const name of ["value", "polarity"]) {
    for (const button of document.querySelectorAll(`[data-${name}]`)) button.ariaPressed = button.dataset[name] === candidate[name];
  }
  words.slice(1, 1 + PREFETCHED).forEach(linesOf);
}

function drawSaving() {
  const failed = outbox.fault || refused;
  const state = failed ? "Not saved" : outbox.unsaved ? "Saving" : counts ? "Saved" : "Loading";
  Object.assign(byId("save-state"), { textContent: state, className: failed ? "badge failed" : "badge" });
  byId("fault").hidden = !failed && !loadFault;
  byId("fault").firstChild.textContent = outbox.fault
    ? `Your latest verdicts are not saved. ${outbox.fault} They are kept while this page stays open.`
    : refused || `The next words could not be fetched. ${loadFault}`;
}

function retry() {
  refused = "";
  if (outbox.unsaved) outbox.retry();
  else load();
}

byId("review").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.value) judge(button.dataset.value);
  else if (button?.dataset.polarity) givePolarity(button.dataset.polarity);
  else if (button) ({ skip, undo, unskip, retry })[button.id]();
  draw();
});

addEventListener("keydown", (event) => {
  if (isTyping(event) || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  const button = [...document.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (button?.matches(":enabled")) button.click();
});

load();
