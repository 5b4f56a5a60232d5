// The ticked rows, to which one decision goes as a batch.
import { placeOf } from "./memory.js";

export class Ticks {
  #desk;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** Those that get the decision. One that a search hides, or that has left the list, does not. */
  get rows() {
    const { memory, list } = this.#desk;
    return memory.ticked.filter((row) => !list.unlisted.includes(row.key));
  }

  get hidden() {
    return this.#desk.memory.ticked.length - this.rows.length;
  }

  /** Whether the next choice is for the ticked rows. It is not while a product, say, is being looked at. */
  get inPlay() {
    const { selected, trail } = this.#desk.memory;
    return this.rows.length > 0 && Boolean(selected?.queue) && trail.length === 0;
  }

  /** @param {Place} row */
  has(row) {
    return this.#desk.memory.ticked.some((each) => each.key === row.key);
  }

  /** A batch is of one kind, as its first row is. @param {Place[]} rows @param {boolean} on */
  set(rows, on) {
    const { memory, list } = this.#desk;
    const tickable = rows.filter((row) => row.queue);
    if (!memory.ticked.length) memory.tickedAt = list.version;
    const [first] = [...memory.ticked, ...tickable];
    const alike = tickable.filter((row) =>
      row.queue === first.queue && row.kind === first.kind && row.condition === first.condition
    );
    const others = memory.ticked.filter((row) => !tickable.some((each) => each.key === row.key));
    memory.ticked = others;
    if (on) memory.ticked.push(...alike.map(placeOf));
    if (on && alike.length < tickable.length) {
      this.#desk.warn("A batch is of words, of ingredients or of rules, and for one condition.");
    }
    this.#desk.drafts.followTicks();
    this.#desk.draw();
  }

  /** From the row that was ticked last. @param {Row} row @param {boolean} on */
  setRange(row, on) {
    const { rows } = this.#desk.list;
    const last = rows.findIndex((each) => each.key === this.#desk.memory.ticked.at(-1)?.key);
    const own = rows.findIndex((each) => each.key === row.key);
    if (last < 0 || own < 0) this.set([row], on);
    else this.set(rows.slice(Math.min(last, own), Math.max(last, own) + 1), on);
  }

  clear() {
    this.set(this.#desk.memory.ticked, false);
  }
}
