// A decision that is not saved yet: what it would do, its last details, and the confirmation of an easing.
import { badge, button, dropDown, fill, h, input, latest, offer, redraw, tick } from "./elements.js";
import { effects } from "./review.js";

// A key that comes sooner than this after the question was not an answer to it.
const READING_TIME = 300;
const MEMBERS_SHOWN = 40;

export class Draft {
  element = h(".proposal", { hidden: true, role: "group", ariaLabel: "Proposed decision" });
  /** @type {Asked | null} */
  asked = null;
  /** The version of the state that the curator saw. */
  version = 0;
  /** @type {{mark: string, since: number} | null} */
  #question = null;
  /** @type {Effect | null} */
  #effect = null;
  #subject = "";
  #everyMember = false;
  #parts = {
    title: h("p.what"),
    fields: h(".controls"),
    effects: h(".effects", { ariaLive: "polite" }),
    members: h(".members"),
    buttons: h("span.buttons"),
  };
  #note = input("Note", { placeholder: "Note" }, "remark.grow");
  #source = input("Source", { placeholder: "Source" }, "source.grow");
  #desk;

  /** @param {import("./desk.js").Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    const { title, fields, effects, members, buttons } = this.#parts;
    const body = h(".body", { tabIndex: 0 }, effects, members);
    fill(this.element, title, fields, body, h(".controls", {}, buttons, this.#note));
  }

  /** @param {Asked} asked @param {string} subject what it is about, or a whole sentence @param {number} version */
  open(asked, subject, version) {
    this.asked = asked;
    this.version = version;
    this.#subject = subject;
    this.#everyMember = false;
    fill(this.#parts.title, h("b", {}, this.#sentence(asked)));
    fill(this.#parts.fields, this.#fields(asked));
    redraw(this.#parts.members, null, () => null);
    this.#note.hidden = ["undo", "sheet"].includes(asked.action);
    if (asked.note) this.#note.value = asked.note;
    this.element.hidden = false;
    this.#desk.focus();
    this.amend({});
  }

  /** @param {Partial<Asked>} changes */
  amend(changes) {
    if (!this.asked) return;
    this.asked = { ...this.asked, ...changes };
    this.#effect = this.#question = null;
    this.#draw();
    // If the next key is already waiting, nobody would read it. An easing is still caught as it is saved.
    if (!this.#desk.turns.keysWaiting) this.preview();
  }

  close() {
    if (this.element.matches(":focus-within")) this.#desk.focus();
    this.asked = this.#effect = this.#question = null;
    this.#note.value = "";
    this.element.hidden = true;
  }

  /** Between "the same as" and "a kind of". */
  switch() {
    const action = { alias: "add", add: "alias" }[this.asked?.action ?? ""];
    if (this.asked && action) this.open({ ...this.asked, action }, this.#subject, this.version);
  }

  preview = latest(async () => {
    const { asked } = this;
    const effect = asked && /** @type {Effect} */ (await this.#desk.ask("preview", { asked }));
    if (asked !== this.asked) return;
    if (effect?.mark !== this.#question?.mark) this.#question = null;
    this.#effect = effect;
    this.#draw();
  });

  /** Shows what looks safer, and waits for a second yes. */
  async question() {
    await this.preview();
    if (this.#effect?.easings) this.#question = { mark: this.#effect.mark, since: performance.now() };
    this.#parts.effects.parentElement?.scrollTo(0, 0);
    this.#draw();
  }

  /** @param {number} time when the key or the button was pressed */
  async save(time) {
    if (!this.asked) return;
    const confirmed = this.#question && time > this.#question.since + READING_TIME ? this.#question.mark : null;
    const source = this.asked.source || this.#source.value;
    await this.#desk.save({ ...this.asked, source, note: this.#note.value }, this.version, confirmed);
  }

  #draw() {
    const [effect, desk] = [this.#effect, this.#desk];
    const label = this.#question
      ? "Yes, it is safe"
      : effect?.status === "proposed"
      ? "Propose"
      : this.asked?.action === "sheet"
      ? "Apply"
      : "Save";
    const other = { alias: "A kind of it instead", add: "The same instead" }[this.asked?.action ?? ""];
    this.element.classList.toggle("asking", Boolean(this.#question));
    redraw(
      this.#parts.effects,
      effect,
      () => (effect ? effects(desk, effect) : h("p.note", {}, "Working out what it does…")),
    );
    if (effect?.members) {
      redraw(this.#parts.members, [effect.members, this.#everyMember], () => this.#members(effect.members));
    }
    redraw(this.#parts.buttons, [label, other, Boolean(effect?.error)], () => [
      Object.assign(button(label, () => this.#clicked(performance.now()), "Enter", "save"), {
        disabled: Boolean(effect?.error),
      }),
      button("Cancel", () => desk.turns.take(() => this.close()), "Esc"),
      other && button(other, () => desk.turns.take(() => this.switch()), "T", "switch"),
    ]);
  }

  /** @param {number} time */
  #clicked(time) {
    // A click on the button that asks is an answer, however soon it comes.
    const late = this.#question ? Infinity : time;
    this.#desk.turns.take(() => this.save(late));
  }

  /** @param {Asked} asked */
  #sentence(asked) {
    const said = {
      alias: `another name for “${asked.name}”`,
      add: `a new kind of “${asked.name}”`,
      ignore: "not an ingredient",
      defer: "to wait",
      verdict: asked.verdict,
    }[asked.action];
    return asked.tags && !this.#subject.endsWith(".")
      ? `${this.#subject} ${asked.tags.length > 1 ? "are each" : "is"} ${said}.`
      : this.#subject;
  }

  /** @param {Asked} asked */
  #fields(asked) {
    if (asked.action === "defer") {
      const until = input("Until", {
        type: "date",
        value: asked.until,
        onchange: () => this.amend({ until: until.value }),
      });
      return h("label", {}, "Until ", until);
    }
    if (asked.action === "alias") {
      return tick("A misspelling: keep it to ourselves", Boolean(asked.local), (local) => this.amend({ local }));
    }
    if (asked.action !== "verdict") return null;
    const names = [...new Set([...this.#desk.state.conditions, asked.condition ?? ""])].filter(Boolean);
    const chosen = dropDown("Condition of the verdict", (condition) => this.amend({ condition, ticks: {} }));
    const typed = input("Condition of the verdict", {
      placeholder: "Condition",
      oninput: () => this.amend({ condition: typed.value }),
    });
    offer(chosen, names.map((name) => [name]), asked.condition ?? "");
    const family = tick(
      "and its kinds",
      asked.scope === "family",
      (on) => this.amend({ scope: on ? "family" : "self" }),
    );
    return ["for", names.length ? chosen : typed, family, this.#source];
  }

  /** The suspects first, then the rest by demand. @param {Member[]} members */
  #members(members) {
    if (!members.length) return null;
    const shown = [
      ...members.filter((each) => each.reason),
      ...members.filter((each) => !each.reason).slice(0, this.#everyMember ? Infinity : MEMBERS_SHOWN),
    ];
    const left = members.filter((each) => !each.covered).length;
    const line = (/** @type {Member} */ each) =>
      h(
        `.member${each.reason ? ".suspect" : ""}`,
        { "data-id": each.id },
        h(
          ".grow",
          {},
          tick(each.name, each.covered, (on) => this.amend({ ticks: { ...this.asked?.ticks, [each.id]: on } })),
          " ",
          each.verdict && badge(each.verdict),
          each.reason && h(".warning", {}, `Suspect: ${each.reason}`),
        ),
        h("span.note", {}, each.score),
      );
    const more = () => (this.#everyMember = true, this.#draw());
    return [
      h("h3", {}, `It covers ${members.length - left} of its ${members.length} kinds: suspects first, then by demand`),
      left > 0 && h("p.note", {}, "Those that are not ticked keep what they had, and so do their own kinds."),
      shown.map(line),
      shown.length < members.length && button(`Show all ${members.length}`, more),
    ];
  }
}
