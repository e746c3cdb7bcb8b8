// A document's cases, which one is in hand, and the requests that decide them.
import { call } from "../editor/api.js";

export const isDispute = ({ status }) => status === "open" || status === "changed";

/** The span that gold has for a case, or will have when the agreed cases are merged. */
export const resultOf = (item) => item.gold ?? (item.proposal === "take" ? item.versions[0] : null);

/** A span that stands for the case, whatever came of it. */
export const sampleOf = (item) => item.gold ?? item.versions[0];

/** Refuses with the server's own words. */
export class Refused extends Error {}

export class Cases {
  withAgreed = false;

  constructor(board, viewing) {
    this.viewing = viewing;
    this.load(board);
    this.current = this.all.find(isDispute);
  }

  load(board) {
    const at = this.all?.indexOf(this.current);
    this.board = board;
    this.all = board.cases;
    this.byKey = new Map(this.all.map((item) => [item.key, item]));
    this.current &&= this.byKey.get(this.current.key) ?? this.all[at];
  }

  /** Whether a rule settles the case, or did, so that nobody need look at it. */
  static agreed(item) {
    return item.status === "agreed" || (item.status === "decided" && item.decision.rule !== null);
  }

  get listed() {
    return this.all.filter((item) => this.withAgreed || item === this.current || !Cases.agreed(item) || item.lost_links.length);
  }

  step(by) {
    const { listed } = this;
    const at = this.current ? listed.indexOf(this.current) + by : Math.min(by, 0);
    this.current = listed.at(at % listed.length);
  }

  nextDispute() {
    const at = this.all.indexOf(this.current);
    this.current = this.all.find((item, index) => index > at && isDispute(item)) ?? this.all.find(isDispute);
  }

  /** The cases that have a version which links to this one. */
  linkingTo({ key }) {
    return this.all.filter(({ versions }) => versions.some(({ links }) => Object.values(links).flat().includes(key)));
  }

  async decide(choice) {
    await this.post("decisions", { case: this.current.key, revision: this.current.revision, ...choice });
    this.nextDispute();
  }

  merge(finish) {
    return this.post("adjudication", { revision: this.board.revision, finish });
  }

  async post(path, fields) {
    const { status, body } = await call("POST", `documents/${this.board.document}/${path}/`, { ...this.viewing, ...fields });
    if (status === 200 || status === 409) this.load(body.current ?? body);
    if (status !== 200) throw new Refused(`Not ${fields.finish ? "finished" : "saved"}. ${body.detail}`);
  }
}
