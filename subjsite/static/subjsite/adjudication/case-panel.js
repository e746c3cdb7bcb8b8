// The case in hand: its versions side by side, and how it was decided.
import { colourOf, partsOf, shortName } from "../appearance.js";
import { chipFor, describe, hint, quote } from "../describe.js";
import { element } from "../dom.js";
import { isDispute, sampleOf } from "./cases.js";

const DONE = { take: "taken", edit: "edited", reject: "rejected", keep: "kept" };
const RULES = { unanimous: "unanimity", majority: "majority" };

export const counted = (number, word) => `${number.toLocaleString("en")} ${word}${number === 1 ? "" : "s"}`;
export const kbd = (key) => element("kbd", {}, key);
export const keyButton = (key, label, onclick) => element("button", { className: "small", onclick }, kbd(key), ` ${label}`);
const paragraph = (className, ...children) => element("p", { className }, ...children);
const who = ({ votes, annotators }, voters) => annotators?.join(", ") ?? `${votes} of ${voters}`;
const look = (span) => JSON.stringify([partsOf(span), span.attributes]);

export function statusOf({ status, proposal, decision }) {
  if (status === "agreed") return { take: "agreed", reject: "outvoted", keep: "in gold" }[proposal];
  return status === "decided" ? DONE[decision.action] : status;
}

function provenance({ action, rule, by, at, taken, voters }) {
  const person = by ?? "a former member";
  const when = new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const version = `the version of ${who(taken, voters)}`;
  const what = { take: `Took ${version}`, edit: taken.votes ? `Edited ${version}` : "Edited gold's span", reject: "Rejected", keep: "Kept gold's span" }[action];
  return `${what}. ${rule ? `Merged by ${RULES[rule]}, for ${person}` : `Decided by ${person}`}, ${when}.`;
}

export class CasePanel {
  constructor(cases, scheme, text, commands) {
    Object.assign(this, { cases, scheme, text, commands });
  }

  heading(item) {
    const { type } = sampleOf(item);
    const tone = isDispute(item) ? "warning" : "done";
    return element("h2", {}, chipFor({ colour: colourOf(type, this.scheme), label: shortName(type) }), type, element("span", { className: `badge ${tone}` }, statusOf(item)));
  }

  content() {
    const { commands } = this;
    const item = this.cases.current;
    if (!item) return this.ending();
    const { versions, decision, gold, proposal } = item;
    const inGold = (version) => (gold ? look(version) === look(gold) : proposal === "take" && version === versions[0]);
    // Versions that differ only in their links look alike, so the decision has to tell them apart.
    const alike = versions.filter(inGold);
    const fitting = alike.length > 1 && decision ? alike.filter((version) => who(version, item.voters) === who(decision.taken, item.voters)) : alike;
    const chosen = fitting.length === 1 && fitting[0];
    const rejected = !gold && (decision || proposal === "reject");
    const linking = this.cases.linkingTo(item).length;
    return [
      this.heading(item),
      item.status === "changed" && paragraph("notice warning", "The annotators' work changed after this was decided. Decide it again."),
      ...versions.map((version, index) => this.option(index < 9 ? index + 1 : "", quote(version, this.text), who(version, item.voters), version === chosen, () => commands.take(index), this.values(version, versions))),
      this.option("X", element("span", {}, "Nothing here", linking > 0 && hint(`, and no links from ${counted(linking, "span")}`)), item.against.votes > 0 && who(item.against, item.voters), rejected, commands.reject, []),
      gold && !chosen && element("div", { className: "detail" }, hint("Gold has"), ...describe(gold, this.text, (id) => this.goldSpan(id))),
      item.lost_links.length > 0 && paragraph("notice warning", `Gold lacks its link in ${[...new Set(item.lost_links)].join(" and ")}, because the target is not in gold.`),
      element("div", { className: "actions" }, keyButton("E", "edit", commands.edit), gold && item.status === "changed" && keyButton("C", "confirm what gold has", commands.keep)),
      decision && paragraph("hint provenance", provenance(decision), !gold && decision.action !== "reject" && " It has since been deleted from gold."),
    ];
  }

  goldSpan(id) {
    return [...this.cases.all.map(({ gold }) => gold), ...this.cases.board.other_gold].find((span) => span?.id === id);
  }

  option(key, words, voters, chosen, onclick, values) {
    const node = element("button", { className: "option", onclick }, kbd(String(key)), words, hint(voters), element("span", { className: "values" }, ...values));
    node.ariaCurrent = String(Boolean(chosen));
    return node;
  }

  /** A version's attributes and links. Those that the versions differ in are bold, and are named even if unset. */
  values(version, versions) {
    const target = (key) => (this.cases.byKey.has(key) ? quote(sampleOf(this.cases.byKey.get(key)), this.text) : "unfinished work");
    const shown = { attributes: (value) => [String(value)], links: (keys) => keys.flatMap((key, index) => [index > 0 && " → ", target(key)]) };
    return Object.entries(shown).flatMap(([part, show]) =>
      [...new Set(versions.flatMap((each) => Object.keys(each[part])))].map((name) => {
        const differs = new Set(versions.map((each) => JSON.stringify(each[part][name]))).size > 1;
        return element(differs ? "strong" : "span", {}, `${name}: `, ...(Object.hasOwn(version[part], name) ? show(version[part][name]) : ["none"]));
      }),
    );
  }

  ending() {
    const { board, all } = this.cases;
    if (!board.finishers && !all.length) return [paragraph("empty", "There is nothing to adjudicate until two annotators finish this document, or one labels in it.")];
    const waiting = all.filter(({ proposal }) => proposal === "take").length;
    const lost = all.flatMap(({ lost_links }) => lost_links).length;
    const next = board.finished ? "opens the next document." : `${waiting ? `merges ${counted(waiting, "agreed annotation")}, ` : ""}finishes gold and opens the next document.`;
    return [
      element("h2", {}, "No dispute is open"),
      lost > 0 && paragraph("notice warning", `Gold lacks ${counted(lost, "link")} whose target was rejected. The list marks where.`),
      paragraph("", kbd("Ctrl"), " ", kbd("Enter"), ` ${next}`),
      paragraph("hint", kbd("J"), " and ", kbd("K"), " go back over the decisions, and any can be changed."),
    ];
  }
}
