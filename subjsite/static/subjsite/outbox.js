// Saving behind a page that moves on at each key.
import { call } from "./editor/api.js";

const RETRY_MS = 2000;

/** Runs writes one by one, in order, and warns before the page is left with any. */
export class Outbox {
  unsaved = 0;
  fault = ""; // why a request is being repeated
  drained = Promise.resolve();
  retry = () => {};

  constructor(onChange) {
    this.onChange = onChange;
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  /** `write` is an async function that sends its request with `insist`, and deals with the answer. */
  add(write) {
    this.unsaved++;
    this.drained = this.drained.then(write).then(() => {
      this.unsaved--;
      this.onChange();
    });
  }

  /** Repeat a request until the server has decided on it, so it must be safe to repeat. The user may have to sign in again in another tab. */
  async insist(...request) {
    for (;;) {
      const answer = await call(...request);
      const undecided = [0, 401, 403, 429].includes(answer.status) || answer.status >= 500;
      this.fault = undecided ? reasonOf(answer) : "";
      if (!undecided) return answer;
      this.onChange();
      await new Promise((resolve) => setTimeout((this.retry = resolve), RETRY_MS));
    }
  }
}

export const reasonOf = ({ body }) => body.detail ?? Object.values(body).flat().join(" ");
