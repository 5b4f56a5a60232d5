// When to ask for the bars and the tabs' counts. After a decision they take judging the whole shelf again, which
// slows any key that is pressed meanwhile. So they wait for a pause in the keys, and a longer one on a larger shelf.
import { latest } from "./turns.js";

// In milliseconds.
const SHORTEST_PAUSE = 100;
const LONGEST_PAUSE = 2000;
// A pause must be this many times as long as the judging took.
const PATIENCE = 3;

export class Summaries {
  #desk;
  #timer = 0;
  #pause = SHORTEST_PAUSE;
  /** Of the state that was last summed up. @type {string | undefined} */
  #version;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  soon() {
    const { list, turns } = this.#desk;
    this.#version ??= list.version;
    const pause = list.version === this.#version ? SHORTEST_PAUSE : this.#pause;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (turns.idleFor >= pause) this.now();
      else this.soon();
    }, SHORTEST_PAUSE);
  }

  now = latest(async () => {
    const desk = this.#desk;
    const { version } = desk.list;
    const start = performance.now();
    /** @type {Answer<Summary>} */
    const summary = await desk.ask("summary");
    if (summary.error) return desk.warn(summary.error);
    if (version !== this.#version) this.#pause = Math.min(PATIENCE * (performance.now() - start), LONGEST_PAUSE);
    this.#version = version;
    desk.summary = summary;
    desk.draw();
  });
}
