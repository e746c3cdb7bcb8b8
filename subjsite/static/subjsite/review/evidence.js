// A word's patterns and concordance lines.
import { byId, element } from "../dom.js";
import { call } from "../editor/api.js";

const page = byId("review").dataset;
const fetched = new Map();
let shown;

/** Start fetching the word's lines, once. A failure is forgotten, so that the next call tries again. */
export function linesOf({ rank, word, pos }) {
  if (!fetched.has(rank)) {
    const asked = call("GET", `bootstrap-runs/${page.run}/uses/?${new URLSearchParams({ word, pos })}`);
    fetched.set(rank, asked.then(({ status, body }) => (status === 200 ? body : void fetched.delete(rank))));
  }
  return fetched.get(rank);
}

export async function showEvidence(candidate) {
  byId("evidence").hidden = !candidate;
  if (!candidate || candidate.rank === shown) return;
  const { rank, word, pos, patterns } = candidate;
  shown = rank;
  byId("patterns").replaceChildren(...(patterns.length ? patterns.map((pattern) => element("code", {}, pattern)) : ["None. It was proposed for its likeness to the seeds."]));
  byId("more").href = `${page.concordance}?${new URLSearchParams({ find: "lemmas", q: word, pos })}`;
  byId("lines").replaceChildren();
  Object.assign(byId("no-lines"), { hidden: false, textContent: "Searching…" });
  const lines = await linesOf(candidate);
  if (shown !== rank) return;
  byId("lines").replaceChildren(...(lines ?? []).map(row));
  byId("no-lines").hidden = lines?.length > 0;
  byId("no-lines").textContent = lines ? "No use was found in the run's documents." : "The lines could not be fetched.";
}

function row(hit) {
  const href = `${page.document.replace("/0/", `/${hit.document}/`)}#${hit.start}`;
  const cell = (className, child) => element("td", { className }, child);
  const keyword = element("a", { href, target: "_blank", title: hit.name }, hit.match);
  return element("tr", {}, cell("left", element("div", {}, hit.left)), cell("keyword", keyword), cell("right", hit.right));
}
