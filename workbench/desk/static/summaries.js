// When to ask for the bars and for the tabs' counts. Neither is worth slowing a key, so both wait for a pause.
// After a decision the counts take judging the whole shelf again, so on a large shelf they wait for a longer one.
import { latest } from "./turns.js";

// In milliseconds.
const SHORTEST_PAUSE = 100;
const LONGEST_PAUSE = 2000;
// The pause before counting is this many times as long as counting took.
const PATIENCE = 3;

export class Summaries {
  #desk;
  #timers = { bars: 0, counts: 0 };
  #pauseBeforeCounting = SHORTEST_PAUSE;
  /** The version of the state that was last counted. @type {string | undefined} */
  #counted;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  async now() {
    await this.#loadBars();
    await this.#loadCounts();
  }

  soon() {
    const { version } = this.#desk.list;
    this.#counted ??= version;
    this.#after(SHORTEST_PAUSE, "bars", this.#loadBars);
    this.#after(version === this.#counted ? SHORTEST_PAUSE : this.#pauseBeforeCounting, "counts", this.#loadCounts);
  }

  /** @param {number} pause @param {"bars" | "counts"} timer @param {() => unknown} load */
  #after(pause, timer, load) {
    clearTimeout(this.#timers[timer]);
    this.#timers[timer] = setTimeout(() => {
      if (this.#desk.turns.idleFor >= pause) load();
      else this.#after(pause, timer, load);
    }, SHORTEST_PAUSE);
  }

  #loadBars = latest(() => this.#load("bars"));

  #loadCounts = latest(async () => {
    const { version } = this.#desk.list;
    const start = performance.now();
    await this.#load("counts");
    const took = performance.now() - start;
    if (version !== this.#counted) this.#pauseBeforeCounting = Math.min(PATIENCE * took, LONGEST_PAUSE);
    this.#counted = version;
  });

  /** @param {"bars" | "counts"} request */
  async #load(request) {
    const desk = this.#desk;
    /** @type {Answer<Partial<Summary>>} */
    const part = await desk.ask(request);
    if (part.error) return desk.warn(part.error);
    desk.summary = { ...desk.summary, ...part };
    desk.draw();
  }
}
