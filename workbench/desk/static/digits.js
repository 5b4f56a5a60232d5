// One digit takes a suggestion. A run of digits is a barcode, from a scanner or by hand, and must decide nothing.
import { take } from "./choices.js";

const SHORTEST_BARCODE = 4;
// After this many milliseconds, a digit no longer belongs with those that took suggestions before it.
const PAUSE = 2000;

export class Digits {
  #typed = "";
  #lastTime = 0;
  /** Whether each digit so far has taken a suggestion. */
  #areChoices = true;
  /** The drafts as they were before the first digit. @type {Memory["drafts"]} */
  #draftsBefore = {};
  #desk;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** Whether Enter is for these digits, and not for a draft. */
  get waiting() {
    return !this.#areChoices;
  }

  clear() {
    this.#typed = "";
    this.#areChoices = true;
  }

  /** @param {string} digit @param {number} time when it was pressed */
  async press(digit, time) {
    const desk = this.#desk;
    await desk.ready();
    const isOneMiss = this.#typed.length === 1;
    if (time - this.#lastTime > PAUSE && (this.#areChoices || isOneMiss)) this.clear();
    if (!this.#typed) this.#draftsBefore = structuredClone(desk.memory.drafts);
    this.#typed += digit;
    this.#lastTime = time;

    const suggestion = this.#suggestion(Number(digit));
    if (suggestion && this.#areChoices && this.#typed.length < SHORTEST_BARCODE) return take(desk, suggestion);
    if (this.#areChoices && this.#typed.length > 1) {
      desk.memory.drafts = this.#draftsBefore;
      desk.drafts.preview();
    }
    this.#areChoices = false;
    this.#tell();
  }

  erase() {
    if (!this.waiting) return;
    this.#typed = this.#typed.slice(0, -1);
    if (this.#typed) return this.#tell();
    this.clear();
    this.#desk.say("");
  }

  /** For Enter. */
  open() {
    const [desk, typed, why] = [this.#desk, this.#typed, this.#whyNoChoice];
    this.clear();
    if (typed.length < SHORTEST_BARCODE) return desk.refuse(`${why} Nothing was saved.`);
    desk.say("");
    desk.visit("product", typed);
    return desk.ready();
  }

  /** @param {number} place from 1 */
  #suggestion(place) {
    const { detail, ticks } = this.#desk;
    if (detail?.kind !== "word" || ticks.inPlay) return undefined;
    return detail.suggestions.filter((each) => each.likely)[place - 1];
  }

  get #whyNoChoice() {
    if (this.#typed.length > 1) return `${this.#typed} is too short for a barcode.`;
    if (this.#desk.ticks.inPlay) return "Find the ingredient for the ticked rows, with F.";
    return `There is no suggestion ${this.#typed} here.`;
  }

  #tell() {
    if (this.#typed.length === 1) this.#desk.warn(this.#whyNoChoice);
    else this.#desk.say(`Barcode ${this.#typed}. Press Enter to open its product, or Esc.`);
  }
}
