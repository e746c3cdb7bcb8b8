// Labelling senses with one key each. A key moves on at once, and htmx saves behind it.
import { byId, isTyping } from "./dom.js";

const senses = [...document.querySelectorAll(".sense[tabindex]")];
const labelOf = (sense) => sense.querySelector("[data-label]")?.dataset.label;
const saving = () => document.querySelector(".htmx-request");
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
  if (!leaving || saving()) return;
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

for (const sense of senses) {
  showLabel(sense);
  sense.addEventListener("focusin", () => choose(sense));
  sense.addEventListener("htmx:beforeSwap", ({ detail }) => {
    // A session that has ended is answered with the sign-in page.
    if (new URL(detail.xhr.responseURL).pathname !== detail.pathInfo.requestPath) Object.assign(detail, { shouldSwap: false, isError: true });
  });
  sense.addEventListener("htmx:afterRequest", ({ detail }) => {
    sense.classList.toggle("unsaved", !detail.successful);
    if (!detail.successful) sense.querySelector(".said").textContent = "Not saved. Try again, or reload the page.";
    showLabel(sense);
    setTimeout(leaveOnceSaved);
  });
}

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!current || !/^[sobxjkn]$/.test(key) || event.altKey || event.ctrlKey || event.metaKey || isTyping(event)) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) act(key);
});
addEventListener("beforeunload", (event) => (saving() || document.querySelector(".unsaved")) && event.preventDefault());
choose(senses.find((sense) => !labelOf(sense)) ?? senses[0]);
