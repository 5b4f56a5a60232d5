// Keys and clicks take effect one at a time and in order, each on the state that those before it left.

/** @typedef {{run: () => unknown, key: string}} Turn */

export class Turns {
  /** @type {Turn[]} */
  #waiting = [];
  /** @type {Turn | null} */
  #running = null;
  #failed;
  #pressing = false;
  #lastEnded = 0;

  /** @param {(error: unknown) => void} failed */
  constructor(failed) {
    this.#failed = failed;
  }

  get idle() {
    return !this.#running;
  }

  /** In milliseconds. */
  get idleFor() {
    return this.idle ? performance.now() - this.#lastEnded : 0;
  }

  get keysWaiting() {
    return this.#waiting.filter((turn) => turn.key).length;
  }

  get lastKeyWaiting() {
    return this.#waiting.findLast((turn) => turn.key)?.key;
  }

  get keysUnderWay() {
    return Boolean(this.#running?.key) || this.keysWaiting > 0;
  }

  /** @param {() => unknown} run @param {string} key that was pressed for it, if any */
  async take(run, key = "") {
    if (this.#pressing) this.#waiting.unshift({ run, key: "enter" });
    else this.#waiting.push({ run, key });
    if (this.#running) return;
    while ((this.#running = this.#waiting.shift() ?? null)) {
      try {
        await this.#running.run();
      } catch (error) {
        this.#failed(error);
      }
    }
    this.#lastEnded = performance.now();
  }

  /** For a key whose turn has come: what the button does is part of that turn. @param {HTMLButtonElement} button */
  press(button) {
    this.#pressing = true;
    button.click();
    this.#pressing = false;
  }

  /** When something stops, the keys that were typed ahead were meant for rows that will not come. Says how many. */
  dropKeys() {
    const count = this.keysWaiting;
    this.#waiting = this.#waiting.filter((turn) => !turn.key);
    return count;
  }
}

/**
 * While one call is under way, those that follow become one more call. Each promises that the work is up to date.
 * @param {() => Promise<unknown>} work
 */
export function latest(work) {
  let wanted = false;
  /** @type {Promise<void> | null} */
  let running = null;
  async function run() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    running ??= run();
    return running;
  };
}
