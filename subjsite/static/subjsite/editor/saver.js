// Autosave: sends one request at a time until the server has what the store has, and says how that is going.
import { call, randomKey } from "./api.js";
import { sameState, withLinks } from "./store.js";

const PAUSES = [500, 1000, 2000, 4000, 8000];

export class Saver extends EventTarget {
  trouble = ""; // why the last request failed
  failures = 0;
  running = null;

  /** `choose(mine, theirs)` resolves to "mine" or "theirs" when a span was also changed elsewhere. */
  constructor(store, { id, gold }, choose) {
    super();
    Object.assign(this, { store, choose, id, path: `documents/${id}/annotations/`, layer: gold ? { layer: "gold" } : {} });
    store.addEventListener("change", () => this.save());
    addEventListener("online", () => this.save());
  }

  /** With a request key, an item may exist on the server although no answer said so. */
  get unsaved() {
    return [...this.store.items, ...this.store.rejections].filter((item) => item.requestKey || !sameState(this.wanted(item), item.saved));
  }

  wanted({ state }) {
    return state && (Object.keys(state.links).length ? withLinks(state, (target) => target.state) : state);
  }

  /** Resolves, once all that can be saved now is, to whether that was everything. */
  async save() {
    clearTimeout(this.timer);
    this.running ??= this.drain().finally(() => {
      this.running = null;
      this.report();
    });
    this.report();
    await this.running;
    return !this.unsaved.length;
  }

  async drain() {
    for (let item; (item = this.next()); ) {
      const { state } = item;
      const { status, body } = await this.send(item);
      if (status === 400 && state) Object.assign(item, { refused: state, refusal: body.detail, requestKey: null });
      else if (status === 400 && item.requestKey) item.requestKey = null;
      else if (status === 0 || status >= 400) return this.retryLater(status, body);
      [this.trouble, this.failures] = ["", 0];
      this.report();
    }
  }

  /** Deletions go last, after the links to them are gone, and new spans first, before the links to them. */
  next() {
    const due = this.unsaved.filter((item) => !item.state || item.refused !== item.state);
    return due.find(({ saved }) => !saved) ?? due.find((item) => item.state && !sameState(this.sendable(item), item.saved)) ?? due.find(({ state }) => !state);
  }

  sendable(item) {
    return withLinks(this.wanted(item), (target) => target.saved);
  }

  send(item) {
    if (item.rejects) return this.sendRejection(item);
    if (!item.saved) return this.create(item);
    if (item.state) return this.change(item, "PATCH", "", { ...this.store.toServer(this.sendable(item)), revision: item.revision });
    return this.change(item, "DELETE", `?revision=${item.revision}`);
  }

  async create(item) {
    // The same request goes again until it is answered, and its key keeps the server from adding the span twice.
    if (!item.requestKey) Object.assign(item, { requestKey: randomKey(), request: this.store.toServer(this.sendable(item)) });
    const answer = await call("POST", this.path, { ...item.request, ...this.layer, request_key: item.requestKey, suggested_by: item.suggestedBy });
    if (answer.status === 201) {
      this.store.register(item, answer.body.id);
      this.accept(item, answer.body);
    }
    return answer;
  }

  /** Until an answer comes, the server may or may not have it. Either request can safely go again. */
  async sendRejection(item) {
    const [{ state }, { type, start, end }] = [item, item.rejects];
    const path = `documents/${this.id}/rejections/`;
    Object.assign(item, { saved: null, requestKey: true });
    const answer = await (state ? call("PUT", path, { type, start, end }) : call("DELETE", `${path}?${new URLSearchParams({ type, start, end })}`));
    if (answer.status === 204) Object.assign(item, { saved: state, requestKey: null });
    return answer;
  }

  async change(item, method, query, body) {
    const sent = item.state && this.sendable(item);
    const answer = await call(method, `annotations/${item.id}/${query}`, body);
    if (answer.status === 200 || answer.status === 204) this.accept(item, answer.body);
    if (answer.status === 0 || answer.status >= 500) (item.unanswered ??= []).push(sent);
    if (answer.status !== 409 && answer.status !== 404) return answer;
    // A 404 is a deleted span only if the document itself is still there for this user.
    const list = answer.status === 404 && (await this.list());
    if (list && list.status !== 200) return list;
    await this.settle(item, answer.body.current);
    return { status: 200 };
  }

  /** The server has another version. It is no conflict if it is this page's own, whose answer was lost. */
  async settle(item, current) {
    const theirs = current ? this.store.fromServer(current) : null;
    const known = [item.state, item.saved, ...(item.unanswered ?? [])].some((state) => sameState(state, theirs));
    const choice = known ? "mine" : await this.choose(item.state, theirs);
    this.accept(item, current);
    if (choice === "theirs") {
      this.store.adopt(item, theirs);
      this.store.changed();
    }
  }

  accept(item, annotation) {
    const saved = annotation ? this.store.fromServer(annotation) : null;
    Object.assign(item, { saved, id: annotation?.id, revision: annotation?.revision, requestKey: null, unanswered: null });
  }

  retryLater(status, body) {
    this.trouble = status === 401 ? "You are signed out: sign in again in another tab." : status === 404 ? "The document was deleted, or you left its project." : body.detail;
    this.timer = setTimeout(() => this.save(), PAUSES[Math.min(this.failures++, PAUSES.length - 1)]);
  }

  list() {
    return call("GET", `${this.path}?${new URLSearchParams(this.layer)}`);
  }

  /** Fetch what other tabs have saved, unless this one edits meanwhile: the answer could then be out of date. */
  async refresh() {
    if (!(await this.save())) return;
    const edited = new AbortController();
    this.store.addEventListener("change", () => edited.abort(), { signal: edited.signal });
    const { status, body } = await this.list();
    if (status === 200 && !edited.signal.aborted) this.store.merge(body);
    edited.abort();
  }

  report() {
    this.dispatchEvent(new Event("change"));
  }
}
