// Labelling senses with one key each. A key moves on at once, and the outbox saves behind it.
import { byId, isTyping } from "./dom.js";
import { Outbox, reasonOf } from "./outbox.js";

const senses = [...document.querySelectorAll(".sense[tabindex]")];
const labelOf = (sense) => sense.querySelector("[data-label]")?.dataset.label;
const outbox = new Outbox(() => {
  Object.assign(byId("fault"), { hidden: !outbox.fault, textContent: `Not saved yet. ${outbox.fault} Trying again…` });
  leaveOnceSaved();
});
let current;
let leaving = false;

function choose(sense) {
  if (!sense) return;
  current?.classList.remove("current");
  (current = sense).classList.add("current");
}

function moveTo(sense) {
  sense?.focus({ preventScroll: true });
  sense?.scrollIntoView({ block: "nearest" });
}

function showLabel(sense) {
  for (const button of sense.querySelectorAll("button:not([value=''])")) button.ariaPressed = button.value === labelOf(sense);
}

function leaveOnceSaved() {
  if (!leaving || outbox.unsaved) return;
  leaving = false;
  byId("following")?.click();
}

function act(key) {
  const button = current.querySelector(`[data-key="${key}"]`);
  const step = { j: 1, k: -1, s: 1, o: 1, b: 1 }[key];
  button?.click();
  if (step) moveTo(senses[senses.indexOf(current) + step]);
  leaving = key === "n";
  leaveOnceSaved();
}

function give(sense, label) {
  const { key, word, gold, said } = sense.dataset;
  outbox.add(async () => {
    const answer = await outbox.insist("POST", byId("labelling").dataset.labels, { key, word, label, gold: Boolean(gold) });
    const shown = sense.querySelector(".said");
    sense.classList.toggle("unsaved", answer.status !== 200);
    if (answer.status === 200) htmx.ajax("GET", said, { source: shown, target: shown });
    else shown.textContent = `Not saved. ${reasonOf(answer)}`;
  });
}

for (const sense of senses) {
  showLabel(sense);
  sense.addEventListener("focusin", () => choose(sense));
  sense.addEventListener("htmx:afterSwap", () => showLabel(sense));
  for (const button of sense.querySelectorAll("button")) button.onclick = () => give(sense, button.value);
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!current || !/^[sobxjkn]$/.test(key) || event.altKey || event.ctrlKey || event.metaKey || isTyping(event)) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) act(key);
});
addEventListener("beforeunload", (event) => document.querySelector(".unsaved") && event.preventDefault());
choose(senses.find((sense) => !labelOf(sense)) ?? senses[0]);
