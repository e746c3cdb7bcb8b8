// Telling the user whether their work is saved, and asking which version to keep when two tabs disagree.
import { describe } from "../describe.js";
import { byId, element } from "../dom.js";

function show(state, text) {
  byId("save-state").dataset.state = state;
  if (byId("save-state").textContent !== text) byId("save-state").textContent = text;
}

export const complain = (text) => show("failing", text);

export function watch(saver) {
  const report = () => {
    const { unsaved, trouble } = saver;
    const refused = unsaved.find((item) => item.state && item.refused === item.state);
    const count = `${unsaved.length} unsaved ${unsaved.length === 1 ? "change" : "changes"}.`;
    if (!unsaved.length) show("saved", "Saved");
    else if (trouble) complain(`${count} ${trouble} Trying again…`);
    else if (refused) complain(`${count} ${refused.refusal}`);
    else show("saving", "Saving…");
  };
  saver.addEventListener("change", report);
  report();
  addEventListener("beforeunload", (event) => {
    if (saver.unsaved.length || document.querySelector("#comment-form textarea")?.value) event.preventDefault();
  });
}

export function chooseVersion(mine, theirs, text) {
  const dialog = byId("conflict");
  for (const [id, state] of Object.entries({ mine, theirs })) {
    const shown = state ? [element("strong", {}, state.type), ...describe(state, text, (target) => target.state)] : [element("p", {}, "Deleted.")];
    byId(id).replaceChildren(...shown);
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => (dialog.returnValue ? resolve(dialog.returnValue) : dialog.showModal()); // neither is a safe default
  });
}
