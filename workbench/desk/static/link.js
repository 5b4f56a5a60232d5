// Requests that survive a lost connection. Python answers each key once, so one that is sent again is never done twice.
const BEAT = 500;
const PATIENCE = 3000;

export class Link {
  /** @type {Map<string, {message: Message, sent: number, done: (answer: any) => void}>} */
  #waiting = new Map();
  #prefix = Math.random().toString(36).slice(2);
  #count = 0;
  #lost = false;
  #closed = false;
  #transport;
  #report;

  /** @param {Transport} transport @param {(lost: boolean, version?: number) => void} report */
  constructor(transport, report) {
    this.#transport = transport;
    this.#report = report;
    this.#beat();
  }

  /** Whether a decision has been sent, and is not yet known to be saved. */
  get saving() {
    return [...this.#waiting.values()].some((each) => each.message.request === "save");
  }

  /** @template T @param {string} request @param {Partial<View>} view @returns {Promise<T & {error?: string}>} */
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
      this.#waiting.delete(key);
      request.done(answer);
    } catch {
      request.sent = 0;
      this.#lose();
    }
  }

  #lose() {
    this.#lost = true;
    this.#report(true);
  }

  async #beat() {
    const pause = (/** @type {number} */ time) => new Promise((done) => setTimeout(done, time));
    while (!this.#closed) {
      const poll = this.#transport(this.#message("poll", {}, {})).catch(() => null);
      const answer = /** @type {{version: number} | null | undefined} */ (await Promise.race([poll, pause(PATIENCE)]));
      if (answer) {
        // A message can also be lost in a break too short for any poll to notice.
        const late = performance.now() - 5 * PATIENCE;
        for (const [key, { sent }] of this.#waiting) if (this.#lost || sent < late) this.#send(key);
        this.#lost = false;
        this.#report(false, answer.version);
      } else this.#lose();
      await pause(BEAT);
    }
  }
}
