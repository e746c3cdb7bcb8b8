// The tabs beside the text: spans, guidelines, comments and history.
import { byId } from "../dom.js";
import { call } from "./api.js";

export class Panels {
  current = "list";

  /** `about()` gives the [start, end] that a new comment is about, if any. */
  constructor(saver, about, complain) {
    Object.assign(this, { saver, about, complain, tabs: [...document.querySelectorAll("[data-panel]")] });
    for (const tab of this.tabs) tab.addEventListener("click", () => this.open(tab.dataset.panel));
    byId("history").addEventListener("click", ({ target }) => target.dataset.revert && this.revert(target.dataset));
    byId("comments").addEventListener("htmx:configRequest", ({ detail }) => {
      const [start, end] = about() ?? [];
      if (detail.elt.id === "comment-form" && start !== undefined) Object.assign(detail.parameters, { start, end });
    });
    for (const failure of ["htmx:sendError", "htmx:responseError"]) document.addEventListener(failure, () => complain("That did not reach the server. Try it again."));
    saver.addEventListener("change", () => this.current === "history" && !saver.running && this.load("history"));
  }

  async open(name) {
    this.current = name;
    for (const tab of this.tabs) {
      tab.ariaSelected = String(tab.dataset.panel === name);
      byId(tab.dataset.panel).hidden = tab.dataset.panel !== name;
    }
    const aside = byId(name).closest("aside");
    aside.scrollTop = aside.scrollHeight; // in a narrow window, a tall inspector pushes the panels out of sight
    const isDrafting = byId(name).querySelector("textarea")?.value;
    if (byId(name).dataset.url && !isDrafting) await this.load(name);
    byId(name).querySelector("textarea")?.focus({ preventScroll: true });
  }

  toggle(name) {
    return this.open(this.current === name && name !== "comments" ? "list" : name);
  }

  load(name) {
    return htmx.ajax("GET", byId(name).dataset.url, { target: byId(name), source: byId(name) });
  }

  async revert({ revert, andLater }) {
    if (!(await this.saver.save())) return this.complain("Nothing was reverted, because some changes are not saved yet.");
    const { status, body } = await call("POST", `changes/${revert}/revert/`, { and_later: andLater !== undefined });
    if (status === 204) await this.saver.refresh();
    else this.complain(`Nothing was reverted. ${body.detail}`);
  }
}
