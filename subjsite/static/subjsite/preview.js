// An import's preview: each excerpt with its spans, drawn as the reader will draw them.
import { markOf } from "./appearance.js";
import { byId } from "./dom.js";
import { TextView } from "./text-view.js";

const { excerpts, scheme } = JSON.parse(byId("data").textContent);
document.querySelectorAll(".preview .text").forEach((root, index) => {
  const { text, annotations } = excerpts[index];
  const view = new TextView(root, text);
  const marks = annotations.map((annotation) => markOf(annotation, scheme));
  view.draw(marks);
  for (const chip of root.querySelectorAll(".chip")) {
    const { layer, type, attributes } = view.markOfChip.get(chip).annotation;
    chip.title = [`${type} (${layer})`, ...Object.entries(attributes).map(([name, value]) => `${name}: ${value}`)].join("\n");
  }
});
