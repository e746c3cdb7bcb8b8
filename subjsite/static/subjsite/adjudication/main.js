// Puts the adjudication page together, and handles its keys.
import { byId, isTyping } from "../dom.js";
import { Inspector } from "../editor/inspector.js";
import { TextView } from "../text-view.js";
import { CasePanel } from "./case-panel.js";
import { Cases, isDispute, Refused } from "./cases.js";
import { Drawing } from "./drawing.js";
import { Editing } from "./editing.js";

const { text, scheme, viewing, board } = JSON.parse(byId("data").textContent);
const view = new TextView(byId("text"), text);
const cases = new Cases(board, viewing);
const editing = new Editing(scheme, view, draw);
const inspector = new Inspector(byId("inspector"), editing, view.text);

const waiting = [];
let leaving = false;

/** Commands run in turn, so a key that is pressed during a save acts on the case that comes next. */
async function run(command) {
  if (leaving || waiting.push(command) > 1) return;
  byId("problem").hidden = true;
  try {
    for (; waiting.length && !leaving; waiting.shift()) {
      const saving = waiting[0]();
      if (saving instanceof Promise) await saving;
      draw();
    }
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    Object.assign(byId("problem"), { hidden: false, textContent: error.message });
    if (edited !== cases.current?.revision) editing.close();
    draw();
  } finally {
    waiting.length = 0;
  }
}

function leaveFor(url) {
  leaving = true;
  location.assign(url);
}

let edited = null; // the revision of the case that the edit began from
const decide = (choice) => cases.current && cases.decide(choice).then(() => editing.close());
const actions = {
  take: (version) => cases.current?.versions[version] && decide({ action: "take", version }),
  reject: () => decide({ action: "reject" }),
  keep: () => cases.current?.gold && cases.current.status === "changed" && decide({ action: "keep" }),
  edit: () => (edited = cases.current?.revision) && editing.open(cases.current),
  save: () => editing.state && decide(editing.choice),
  cancel: () => editing.close(),
  choose(item) {
    editing.close();
    cases.current = cases.byKey.get(item.key);
  },
  toggleAgreed: () => (cases.withAgreed = !cases.withAgreed),
  help: () => byId("help").showModal(),
  async goldEditor() {
    await cases.merge(false);
    history.replaceState(null, "", cases.current ? `#${cases.current.key}` : "#");
    const { gold } = cases.current ?? {};
    leaveFor(byId("gold-editor").dataset.url + (gold?.type === "sentence" ? "&mode=sentences" : "") + (gold ? `#${gold.id}` : ""));
  },
  async finish() {
    if (editing.state) throw new Refused("Save your edit with Enter, or cancel it with Esc, before you finish.");
    if (cases.board.disputes && !isDispute(cases.current ?? {})) cases.nextDispute();
    await cases.merge(true);
    const { next } = cases.board;
    leaveFor(next ? byId("finish").dataset.url.replace("/0/", `/${next}/`) + location.search : byId("all-documents").href);
  },
};

/** The actions, for the mouse. The keys go on working after a click. */
const commands = Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, (argument) => (view.root.focus({ preventScroll: true }), run(() => action(argument)))]));
const panel = new CasePanel(cases, scheme, view.text, commands);
const drawing = new Drawing(cases, scheme, view, commands.choose);

function draw() {
  drawing.text(editing.state);
  inspector.show(...(editing.state ? [panel.heading(cases.current), ...editing.content(inspector, commands)] : panel.content()));
  drawing.list();
}

function actionFor(event, key) {
  if (event.ctrlKey || event.metaKey) return key === "enter" && actions.finish;
  if (key === "?") return actions.help;
  if (editing.state) return { enter: actions.save, escape: actions.cancel }[key] ?? editing.command(event, key);
  if (event.altKey) return undefined;
  if (/^[1-9]$/.test(key)) return () => actions.take(key - 1);
  const step = { j: 1, arrowdown: 1, k: -1, arrowup: -1 }[key];
  return step ? () => cases.step(step) : { x: actions.reject, e: actions.edit, c: actions.keep, a: actions.toggleAgreed, g: actions.goldEditor }[key];
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (document.querySelector("dialog[open]")) return;
  if (isTyping(event)) {
    if (key === "escape") view.root.focus({ preventScroll: true });
    return;
  }
  if (key === "enter" && event.target.matches("button, a, summary") && !event.ctrlKey && !event.metaKey) return;
  // A key that is held down must not decide case after case.
  if (event.repeat && !/^(arrow.*|j|k)$/.test(key)) return;
  const meant = actionFor(event, key);
  if (meant) event.preventDefault();
  if (meant || waiting.length) run(() => (actionFor(event, key) || (() => {}))());
});

for (const [id, name] of Object.entries({ finish: "finish", "gold-editor": "goldEditor", "show-help": "help", "show-agreed": "toggleAgreed" })) {
  byId(id).addEventListener("click", commands[name]);
}
addEventListener("beforeunload", (event) => !leaving && (waiting.length || editing.state) && event.preventDefault());
// Coming back from the gold editor must not show the cases as the browser remembers them.
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
addEventListener("pageshow", ({ persisted }) => (persisted || cameBack) && location.reload());
cases.current = cases.byKey.get(location.hash.slice(1)) ?? cases.current;
draw();
view.root.focus({ preventScroll: true });
