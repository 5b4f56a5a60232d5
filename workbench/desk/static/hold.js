// After an Enter that did not save, a quick typist goes on with keys that are meant for the next row.
// A hold keeps those keys off this row, until the typist has stopped.

// In milliseconds: the least time in which a message can be noticed, and the pause that ends a run of typing.
const NOTICING = 400;
const PAUSE = 1000;

export class Hold {
  #since = performance.now();
  #typedOn;
  #choiceCame;

  /** @param {string | undefined} waiting the last key that was typed ahead, if any was */
  constructor(waiting) {
    this.#typedOn = waiting !== undefined;
    this.#choiceCame = this.#typedOn && waiting !== "enter";
  }

  /** Whether a key at this time comes after a pause. If not, the pause starts again. @param {number} time */
  paused(time) {
    const needed = this.#typedOn ? PAUSE : NOTICING;
    if (time - this.#since >= needed) return true;
    this.#typedOn = true;
    this.#since = Math.max(this.#since, time);
    return false;
  }

  /**
   * Whether this key says yes to a safety question. An Enter that follows a choice was meant to save that choice,
   * however slowly it comes.
   * @param {string} key @param {number} time
   */
  confirms(key, time) {
    if (key === "enter" && !this.#choiceCame && this.paused(time)) return true;
    this.#choiceCame = key !== "enter";
    this.#typedOn = true;
    this.#since = Math.max(this.#since, time);
    return false;
  }
}
