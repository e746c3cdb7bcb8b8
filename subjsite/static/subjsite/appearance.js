// How an annotation looks: its colour, its label, and whether it is underlined or tinted.
import { own } from "./dom.js";

const SIGNS = { positive: "+", negative: "−", both: "±", neutral: "○" };
const DOTS = { low: 1, "low-medium": 1, medium: 2, "medium-high": 2, high: 3, "high-extreme": 3, extreme: 4 };
const SHORT = { "objective-speech-event": "OS", agent: "AG", attitude: "AT", target: "TG", undecided: "?" };
const VERDICT_COLOURS = { subjective: "var(--subjective)", objective: "var(--objective)" };

export function shortName(type) {
  const words = type.split(/[-_ ]+/).filter(Boolean);
  return own(SHORT, type) ?? (words.length > 1 ? words.map((word) => [...word][0]).join("") : [...type].slice(0, 4).join("")).toUpperCase();
}

export const colourOf = (type, scheme) => scheme.types.find(({ name }) => name === type)?.colour ?? "var(--quiet)";

export const partsOf = ({ start, end, fragments = [] }) => [[start, end], ...fragments];

function polaritySign(attributes) {
  const polarity = String(attributes.polarity ?? "");
  const attitude = /-(pos|neg)$/.exec(attributes["attitude-type"] ?? "");
  const sign = own(SIGNS, polarity.replace("uncertain-", "")) ?? (attitude ? (attitude[1] === "pos" ? "+" : "−") : "");
  return sign + (sign && polarity.startsWith("uncertain-") ? "?" : "");
}

/** The mark that TextView draws for an annotation. */
export function markOf(annotation, scheme) {
  const { type, attributes } = annotation;
  const mark = { annotation, parts: partsOf(annotation), colour: colourOf(type, scheme), classes: [] };
  const verdict = attributes.subjectivity;
  if (type === "clue") {
    const state = attributes.sense === "objective" ? "dropped" : attributes.strength === "strong" ? "strong" : "weak";
    return { ...mark, classes: ["clue", state] };
  }
  if (type === "clue-use") {
    // Most uses are of this kind, and a label on each would bury the others.
    if (verdict === "objective" || attributes.polarity === "neutral") return { ...mark, underline: true, colour: VERDICT_COLOURS.objective };
    return { ...mark, underline: true, colour: VERDICT_COLOURS.subjective, label: verdict ? "S" : polaritySign(attributes) };
  }
  if (type === "undecided") return { ...mark, label: "?" };
  if (type === "sentence" && own(VERDICT_COLOURS, verdict)) {
    return { ...mark, colour: VERDICT_COLOURS[verdict], label: verdict === "subjective" ? "SUBJ" : "OBJ", classes: [`in-${verdict}`] };
  }
  if (type === "sense" && verdict) return { ...mark, underline: true, label: verdict === "subjective" ? "S" : "O" };
  // SemCor tags every second word, and a label on each would bury the text.
  if (type === "sense" && attributes.key && annotation.start < annotation.end) return { ...mark, underline: true };
  const dots = "•".repeat(own(DOTS, attributes.intensity) ?? 0);
  return { ...mark, underline: true, label: [shortName(type), polaritySign(attributes), dots].filter(Boolean).join(" ") };
}
