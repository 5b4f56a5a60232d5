// A draft is a decision that is not saved yet. Each belongs to what it is about, and is there again on coming back.
import { latest } from "./turns.js";

// The drafts that are about no one row: for the ticked rows; and for a sheet, an undo or a review.
export const TICKED = " ticked";
export const LOOSE = " loose";

export class Drafts {
  /** The latest preview, and the very request that it answers. @type {{draft: Draft, asked: Asked, effect: Answer<Effect>} | null} */
  #previewed = null;
  /** The easings that the curator is being asked about. @type {{draft: Draft, mark: string} | null} */
  #question = null;
  /** A draft that is being saved at once, and would only flicker. @type {Draft | null} */
  #unseen = null;
  #desk;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** Where the draft in view is kept. It stays in view while a product behind it is looked at. */
  get #key() {
    const { drafts, selected, trail } = this.#desk.memory;
    if (this.#desk.ticks.inPlay) return [LOOSE, TICKED].find((key) => Object.hasOwn(drafts, key));
    const batch = this.#desk.ticks.rows.length ? [TICKED] : [];
    const wayBack = trail.map((place) => place.key).reverse();
    const order = [LOOSE, selected?.key ?? "", ...batch, ...wayBack];
    return order.find((key) => Object.hasOwn(drafts, key));
  }

  /** The draft in view, which Enter saves. @returns {Draft | null} */
  get current() {
    const key = this.#key;
    if (key === undefined) return null;
    return this.#desk.memory.drafts[key];
  }

  /** What it would do. While a change to it is worked out, this is still the earlier effect. */
  get effect() {
    if (this.#previewed?.draft !== this.current) return null;
    return this.#previewed?.effect;
  }

  get isShown() {
    return this.current !== this.#unseen || this.#desk.link.state !== "up";
  }

  get upToDate() {
    return this.#previewed?.asked === this.current?.asked;
  }

  get asking() {
    return this.#question?.draft === this.current;
  }

  /** A new choice keeps the note and the source of the one that it replaces. @param {string} key @param {NewDraft} made */
  open(key, made) {
    const { drafts } = this.#desk.memory;
    delete drafts[LOOSE];
    const { note = "", source } = drafts[key] ?? {};
    drafts[key] = { note, source, ...made };
    this.#desk.hold = null;
    if (this.#desk.status.failed) this.#desk.status = { text: "" };
    this.#desk.focus();
    this.amend({});
  }

  /** @param {Partial<Asked>} changes */
  amend(changes) {
    const draft = this.current;
    if (!draft) return;
    draft.asked = { ...draft.asked, ...changes };
    this.#question = null;
    // If the next key is already waiting, nobody would read it. An easing is still caught as it is saved.
    if (!this.#desk.turns.keysWaiting) this.preview();
    this.#desk.draw();
  }

  /** @param {{note?: string, source?: string}} words */
  annotate(words) {
    Object.assign(this.current ?? {}, words);
    // A preview warns of an answer that has no source, and of a verdict that loses its source.
    if ("source" in words) this.preview();
    this.#desk.draw();
  }

  close() {
    delete this.#desk.memory.drafts[this.#key ?? ""];
    if (this.#desk.status.failed) this.#desk.status = { text: "" };
    this.#desk.hold = null;
    this.preview();
    this.#desk.draw();
  }

  /** Moving on to another row gives up a mere choice, but nothing that was written by hand. */
  leave() {
    const { drafts, selected, trail } = this.#desk.memory;
    delete drafts[LOOSE];
    for (const place of [...trail, selected]) {
      const draft = place && drafts[place.key];
      if (draft && !isWrittenIn(draft)) delete drafts[place.key];
    }
    this.#question = this.#desk.hold = null;
  }

  /** After a change of condition, the keys O, L and A are for the one that is now shown, whatever draft is left. */
  leaveCondition() {
    this.leave();
    for (const draft of Object.values(this.#desk.memory.drafts)) delete draft.asked.keyed;
  }

  /** The batch's draft is always for the rows that are ticked and listed now. */
  followTicks() {
    const { drafts, ticked } = this.#desk.memory;
    const { rows } = this.#desk.ticks;
    if (!ticked.length) delete drafts[TICKED];
    const draft = drafts[TICKED];
    if (!draft || !rows.length || String(draft.rows) === String(rows.map((row) => row.key))) return;
    const { subject, keys, tags, alone } = aboutRows(rows);
    Object.assign(draft, { subject, rows: keys, asked: { ...draft.asked, tags, alone } });
    this.#question = null;
    this.preview();
  }

  preview = latest(async () => {
    const draft = this.current;
    if (!draft) return;
    const { asked } = draft;
    /** @type {Answer<Effect>} */
    const effect = await this.#desk.ask("preview", { asked: { source: draft.source, ...asked } });
    if (draft !== this.current) return;
    if (effect.mark !== this.#question?.mark) this.#question = null;
    this.#previewed = { draft, asked, effect };
    this.#desk.draw();
  });

  /** @param {string} key of a decision or a batch */
  undo(key) {
    return this.saveAtOnce({ action: "undo", key }, "Take this back?");
  }

  /** With no preview, unless it turns out to need a confirmation. @param {Asked} asked @param {string} title */
  async saveAtOnce(asked, title, note = "") {
    const desk = this.#desk;
    const version = desk.detail?.version ?? desk.list.version;
    const rows = asked.action === "undo" ? [] : [desk.memory.anchor];
    const draft = { asked, title, subject: "", version, rows, note };
    desk.memory.drafts[LOOSE] = draft;
    this.#unseen = draft;
    const refusal = await this.save();
    this.#unseen = null;
    if (refusal === "failed") delete desk.memory.drafts[LOOSE];
    desk.draw();
  }

  /** The draft stays until it is known to be saved. @returns {Promise<Refusal | undefined>} */
  async save() {
    const [desk, key, draft] = [this.#desk, this.#key, this.current];
    if (!draft || key === undefined) return;
    const confirmed = this.asking ? this.#question?.mark : null;
    const asked = { source: draft.source, ...draft.asked, note: draft.note };
    desk.say("Saving…");
    /** @type {Answer<Saved>} */
    const answer = await desk.ask("save", { asked, version: draft.version, confirmed });
    if (answer.error) {
      await this.#refused(draft, answer);
      return answer.refused ?? "failed";
    }
    delete desk.memory.drafts[key];
    if (key === TICKED) desk.memory.ticked = desk.memory.ticked.filter((row) => !draft.rows.includes(row.key));
    if (answer.saved) desk.memory.mine.push(answer.saved);
    await desk.look();
    this.#goOn(draft, answer);
    desk.say(answer.message, answer.further);
    await desk.ready();
  }

  /** @param {Draft} draft @param {Answer<Saved>} answer */
  async #refused(draft, answer) {
    const desk = this.#desk;
    if (answer.refused === "stale") {
      await desk.catchUp();
      draft.version = desk.memory.tickedAt = desk.list.version;
      // The next save is about the label as it is shown now.
      if (desk.detail?.kind === "product" && desk.detail.tag === draft.asked.barcode) {
        draft.asked = { ...draft.asked, fingerprint: desk.detail.fingerprint };
      }
    }
    await this.preview();
    const { effect } = this;
    if (answer.refused === "unconfirmed" && effect?.easings) {
      this.#question = { draft, mark: effect.mark };
      // In a text box, the typist's next choice would pass for a note.
      desk.focus();
    }
    desk.refuse(answer.error ?? "");
    desk.root.querySelector(".draft .effects > :first-child")?.scrollIntoView({ block: "nearest" });
  }

  /** To the next row that is still to do, or to the row that an undo has brought back. @param {Draft} draft @param {Saved} answer */
  #goOn(draft, answer) {
    const desk = this.#desk;
    const { rows } = desk.list;
    desk.focus();
    if (draft.rows.length) {
      const place = rows.findIndex((row) => row.key === desk.memory.anchor);
      // A step of the plan that still lacks a verdict for another condition is the next thing to do.
      if (rows[place]?.lacking?.length) return desk.select(rows[place]);
      desk.select(rows.slice(place).find((row) => !draft.rows.includes(row.key)) ?? rows.at(-1));
      return;
    }
    const returned = draft.asked.action === "undo" && rows.find((row) => row.tag === answer.subject);
    if (returned) desk.select(returned);
    else desk.reload();
    this.preview();
  }
}

/** What a draft for these rows is about. @param {Place[]} rows */
export function aboutRows(rows) {
  const [first] = rows;
  return {
    subject: rows.length > 1 ? `Each of these ${rows.length} rows` : `“${first.name}”`,
    keys: rows.map((row) => row.key),
    tags: rows.map((row) => row.tag),
    alone: rows.filter((row) => row.scope === "self").map((row) => row.tag),
  };
}

/** @param {Draft} draft */
function isWrittenIn({ note, source, asked }) {
  const remarks = Object.values(asked.verdicts ?? {}).flatMap((each) => [each.reason, each.portion]);
  return [note, source, ...remarks].some(Boolean);
}
