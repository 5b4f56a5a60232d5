// Requests that survive a lost connection. Python answers each key once, so one that is sent again is never done twice.

// In milliseconds: between polls, the wait for one, and the wait before any other message is sent again.
const BEAT = 500;
const PATIENCE = 3000;
const LONG_PATIENCE = 10_000;

/** The server is there, but no longer lets this page in. */
export class TurnedAway extends Error {}

export class Link {
  /** @type {"up" | "lost" | "turned away"} */
  state = "up";
  /** @type {Map<string, {message: Message, sent: number, done: (answer: any) => void}>} */
  #waiting = new Map();
  #prefix = Math.random().toString(36).slice(2);
  #count = 0;
  #closed = false;
  #transport;
  #changed;
  #heard;

  /**
   * @param {Transport} transport @param {() => void} changed is told when `state` changes
   * @param {(version: string) => void} heard is told the version of the desk's state, at every poll
   */
  constructor(transport, changed, heard) {
    this.#transport = transport;
    this.#changed = changed;
    this.#heard = heard;
    this.#beat();
  }

  /** Whether a decision has been sent, and is not yet known to be saved. */
  get saving() {
    return [...this.#waiting.values()].some((each) => each.message.request === "save");
  }

  /** @template T @param {string} request @param {Partial<View>} view @returns {Promise<Answer<T>>} */
  ask(request, view, values = {}) {
    return new Promise((done) => {
      const message = this.#message(request, view, values);
      this.#waiting.set(message.key, { message, sent: 0, done });
      this.#send(message.key);
    });
  }

  close() {
    this.#closed = true;
  }

  /** @param {string} request @param {Partial<View>} view @param {object} values */
  #message(request, view, values) {
    return { key: `${this.#prefix}-${this.#count++}`, request, view: { ...view }, arguments: values };
  }

  /** @param {string} key */
  async #send(key) {
    const request = this.#waiting.get(key);
    if (!request) return;
    request.sent = performance.now();
    try {
      const answer = await this.#transport(request.message);
      if ("pending" in answer) return;
      this.#waiting.delete(key);
      request.done(answer);
    } catch (error) {
      request.sent = -Infinity;
      this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#become(error instanceof TurnedAway ? "turned away" : "lost");
  }

  /** @param {Link["state"]} state */
  #become(state) {
    if (state === this.state) return;
    this.state = state;
    this.#changed();
  }

  async #beat() {
    while (!this.#closed) {
      try {
        await this.#poll();
      } catch (error) {
        this.#fail(error);
      }
      await pause(BEAT);
    }
  }

  async #poll() {
    const asking = this.#transport(this.#message("poll", {}, {}));
    const answer = /** @type {{version?: string} | undefined} */ (await Promise.race([asking, pause(PATIENCE)]));
    if (!answer) throw new Error("The poll had no answer.");
    // A message can also be lost in a break too short for any poll to notice.
    const late = performance.now() - LONG_PATIENCE;
    for (const [key, { sent }] of this.#waiting) {
      if (this.state !== "up" || sent < late) this.#send(key);
    }
    this.#become("up");
    if (answer.version) this.#heard(answer.version);
  }
}

/** @param {number} time */
function pause(time) {
  return new Promise((done) => setTimeout(done, time));
}
