// Annotations in words, for the panels beside a text.
import { partsOf } from "./appearance.js";
import { element } from "./dom.js";

const QUOTED = 140;

export const hint = (...children) => element("span", { className: "hint" }, ...children);

export function chipFor({ colour, label }, implicit = false) {
  const chip = element("span", { className: implicit ? "chip implicit" : "chip" });
  chip.dataset.label = label;
  chip.style.setProperty("--colour", colour);
  return chip;
}

/** The annotation's words. An empty one is known by its id, where "w" is MPQA's writer. */
export function quote(annotation, text) {
  const words = partsOf(annotation).map(([start, end]) => text.slice(start, Math.min(end, start + QUOTED))).join(" … ");
  const { id = "implicit" } = annotation.attributes;
  return words ? element("q", {}, words, annotation.end - annotation.start > QUOTED && "…") : element("em", {}, id === "w" ? "the writer" : String(id));
}

/** Its words, values and links. `follow` turns what a link holds into an annotation. */
export function describe(annotation, text, follow) {
  const { attributes, links = {} } = annotation;
  const chain = (targets) => targets.map(follow).filter(Boolean).flatMap((target, index) => [index > 0 && " → ", quote(target, text)]);
  return [
    element("p", {}, quote(annotation, text)),
    element("p", { className: "hint" }, Object.entries(attributes).map(([name, value]) => `${name}: ${value}`).join(" · ")),
    ...Object.entries(links).map(([slot, targets]) => element("p", { className: "hint" }, `${slot}: `, ...chain(targets))),
  ];
}
