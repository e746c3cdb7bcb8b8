import { call } from "../editor/api.js";

const RETRY_MS = 3000;

/** Sends requests one by one, in order. One that fails stays first until it succeeds, so each must be safe to repeat. */
export class Outbox {
  waiting = [];
  fault = "";
  #sending = false;

  constructor(onChange) {
    this.onChange = onChange;
    addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
  }

  add(...request) {
    this.waiting.push(request);
    this.send();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length) {
      const { status, body } = await call(...this.waiting[0]);
      this.fault = status === 204 ? "" : reason(body);
      if (this.fault) {
        if (!status || status >= 500) setTimeout(() => this.send(), RETRY_MS);
        break;
      }
      this.waiting.shift();
    }
    this.#sending = false;
    this.onChange();
  }
}

export const reason = (body) => body?.detail ?? "The server refused it.";
