// One tab of the desk: what it is looking at, what is selected, and how each action changes that.
import { evidence, gap, makeFinder, product, tickedRows } from "./detail.js";
import { button, counted, fill, h, latest, redraw } from "./elements.js";
import { listen, Turns } from "./keys.js";
import { Link } from "./link.js";
import { kindOf, pager, rowList } from "./list.js";
import { Draft } from "./proposal.js";
import { decision } from "./review.js";
import { shortcuts } from "./shortcuts.js";
import { makeTop } from "./top.js";

const HELP = "↑ ↓ choose a row · ← → turn the page · X ticks a row · Enter saves · Esc cancels. ";

export class Desk {
  root = h(".wb.desk", { tabIndex: -1, "data-lm-suppress-shortcuts": "true" });
  view = /** @type {View} */ ({});
  state = /** @type {State} */ ({});
  /** @type {{tag: string, kind: Kind} | null} */
  selected = null;
  /** @type {Detail | null} */
  detail = null;
  /** @type {Map<string, Row>} */
  ticked = new Map();
  /** The spelling variants that a decision is not to cover. @type {Set<string>} */
  unticked = new Set();
  /** @type {Saved["further"]} */
  further = null;
  turns = new Turns((error) => this.stop(`Something went wrong: ${error}. Reload the page.`));
  draft = new Draft(this);
  finder = makeFinder(this);
  /** @type {ReturnType<typeof makeTop> | null} */
  top = null;
  /** What this tab can undo, oldest first. @type {string[]} */
  #mine = [];
  /** The row at which work goes on, while the selection is something that the list does not have. */
  #anchor = "";
  #tickedAt = 0;
  #moved = true;
  #loading = Promise.resolve();
  #looking = Promise.resolve();
  #evidenceTimer = 0;
  #parts = {
    status: h("p.status", { role: "status" }, "Loading…"),
    lost: h(
      "p.banner.lost",
      { role: "alert", hidden: true },
      "The connection is lost. What you do now waits, and is saved once it is back. Is the workbench still running?",
    ),
    list: h(".list", { tabIndex: 0 }),
    pager: h(".controls.pager"),
    back: button("← Back to the list", () => this.turns.take(() => this.step(0)), "", "link.back"),
    actions: h(".actions"),
    evidence: h(".evidence"),
    footer: h("footer"),
  };

  /** @param {Transport} transport */
  constructor(transport) {
    this.link = new Link(transport, (lost, version) => {
      this.#parts.lost.hidden = !lost;
      if (this.top && version !== undefined && version > this.state.version && this.turns.idle) {
        this.turns.take(() => this.catchUp());
      }
    });
    fill(this.root, this.#parts.lost, this.#parts.status);
  }

  /** @param {HTMLElement | Document} listener what takes the keys */
  start(listener) {
    listen(this.root, listener, this.turns, shortcuts(this));
    return this.turns.take(async () => {
      /** @type {{view: View, mine: string[], steps: number[], error?: string}} */
      const first = await this.ask("start");
      if (first.error) return this.stop(first.error);
      [this.view, this.#mine] = [first.view, first.mine];
      this.top = makeTop(this, first.steps);
      const { status, lost, list, pager, back, actions, evidence, footer } = this.#parts;
      const about = h(".about", { tabIndex: 0 }, back, actions, this.finder.element, evidence);
      fill(
        this.root,
        this.top.element,
        lost,
        status,
        h(".panes", {}, h(".rows", {}, list, pager), h(".detail", {}, about, this.draft.element)),
        footer,
      );
      this.say("");
      await this.change({});
    });
  }

  /** @template T @param {string} request @returns {Promise<T & {error?: string}>} */
  ask(request, values = {}) {
    return this.link.ask(request, this.view, values);
  }

  get aboutWords() {
    return this.ticked.size ? [...this.ticked.values()][0].queue === "unnamed" : this.detail?.kind === "word";
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** Resolves once the list and the selected row's details are those of the view. */
  async ready() {
    await this.#looking;
    await this.#loading;
  }

  /** @param {Child} text */
  say(text, failed = false) {
    fill(this.#parts.status, text);
    this.#parts.status.classList.toggle("banner", failed);
  }

  /** Something was not done. @param {string} why */
  stop(why) {
    const dropped = this.turns.dropKeys();
    this.say([why, dropped > 0 && ` ${counted(dropped, "key")} typed after that did nothing.`], true);
  }

  /** @param {Partial<View>} changes */
  change(changes) {
    const elsewhere = ["tab", "search", "page"].some((name) => name in changes);
    this.view = { ...this.view, ...(elsewhere ? { page: 0 } : {}), ...changes };
    this.#moved ||= elsewhere;
    if ("tab" in changes) this.ticked.clear();
    if ("condition" in changes) this.draft.close();
    if (this.further && ("condition" in changes || "tab" in changes)) {
      this.further = null;
      this.say("");
    }
    if (this.view.tab === "plan" && !("search" in changes && Object.keys(changes).length === 1)) this.say("Planning…");
    return (this.#looking = this.#look().then(() => {
      if (this.#parts.status.textContent === "Planning…") this.say("");
      if (["condition", "curator"].some((name) => name in changes)) this.#loading = this.#load();
    }));
  }

  #look = latest(async () => {
    const view = this.view;
    /** @type {State & {error?: string}} */
    const state = await this.ask("look", { mine: this.#mine });
    if (state.error) return this.stop(state.error);
    const [before, tags] = [this.state.rows?.map((row) => row.tag) ?? [], state.rows.map((row) => row.tag)];
    this.state = state;
    if (view === this.view) this.view = { ...view, page: state.page };
    // When a row leaves, work goes on at the one that followed it.
    const place = Math.max(before.indexOf(this.#anchor), 0);
    this.#anchor = before.slice(place).find((tag) => tags.includes(tag)) ?? tags[Math.min(place, tags.length - 1)] ??
      "";
    const moved = this.#moved && view.tab === this.view.tab && view.search === this.view.search;
    if (moved || !this.selected) {
      this.#moved &&= !moved;
      this.#parts.list.scrollTop = 0;
      this.select(tags[0], kindOf(state.tab));
    }
    this.#draw();
  });

  /** Takes in what was decided elsewhere. The selection stays, even on a row that has left the list. */
  async catchUp() {
    await (this.#looking = this.#look());
    await (this.#loading = this.#load());
    this.draft.preview();
  }

  /** @param {string | undefined} tag @param {Kind} kind */
  select(tag, kind) {
    if (this.state.rows.some((row) => row.tag === tag)) this.#anchor = tag ?? "";
    if (tag !== this.selected?.tag || kind !== this.selected?.kind) {
      this.selected = tag ? { tag, kind } : null;
      this.detail = null;
      this.unticked.clear();
      this.draft.close();
      this.finder.clear();
      fill(this.#parts.evidence);
      clearTimeout(this.#evidenceTimer);
      // Evidence is a query, which is not worth making for a row that is only passed through.
      if (tag && kind === "gap") this.#evidenceTimer = setTimeout(() => this.#showEvidence(), 200);
    }
    // Asked first, so that Python works while the page is laid out.
    this.#loading = this.#load();
    this.#draw();
    this.#parts.list.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }

  #load = latest(async () => {
    const { selected } = this;
    /** @type {(Detail & {error?: string}) | null} */
    const detail = selected && (await this.ask("select", selected));
    if (selected !== this.selected) return;
    if (detail?.error) this.stop(detail.error);
    this.detail = detail?.error ? null : detail;
    this.#draw();
  });

  #showEvidence = latest(async () => {
    const { selected } = this;
    /** @type {Evidence | null} */
    const found = selected?.kind === "gap" ? await this.ask("evidence", { tag: selected.tag }) : null;
    if (found && selected === this.selected) fill(this.#parts.evidence, evidence(this, found));
  });

  /** Up or down the list, and on to the next page. @param {number} by */
  async step(by) {
    await this.#looking;
    const tags = this.state.rows.map((row) => row.tag);
    const place = tags.indexOf(this.#anchor) + (this.#anchor === this.selected?.tag ? by : Math.min(by, 0));
    if (tags[place]) return this.select(tags[place], kindOf(this.state.tab));
    if ((await this.turn(by)) && by < 0) this.select(this.state.rows.at(-1)?.tag, kindOf(this.state.tab));
  }

  /** @param {number} by */
  async turn(by) {
    await this.#looking;
    const page = this.state.page + by;
    if (!by || page < 0 || page >= this.state.pages) return false;
    await this.change({ page });
    return true;
  }

  /** A batch is of one kind, as its first row is. @param {Row[]} rows @param {boolean} on */
  tick(rows, on) {
    if (!this.ticked.size) this.#tickedAt = this.state.version;
    const { queue } = [...this.ticked.values(), ...rows][0] ?? {};
    for (const row of rows) on && row.queue === queue ? this.ticked.set(row.tag, row) : this.ticked.delete(row.tag);
    if (on && rows.some((row) => row.queue !== queue)) this.say("Words and ingredients cannot be in one batch.", true);
    this.draft.close();
    this.#draw();
  }

  /** @param {Row} row @param {boolean} on @param {boolean} range from the last row that was ticked */
  tickRow(row, on, range) {
    const ends = [row.tag, range ? [...this.ticked.keys()].at(-1) : row.tag];
    const [first, last] = ends.map((tag) => this.state.rows.findIndex((each) => each.tag === tag)).sort((a, b) =>
      a - b
    );
    this.tick(first < 0 ? [row] : this.state.rows.slice(first, last + 1), on);
  }

  /** @param {string} tag @param {boolean} on */
  cover(tag, on) {
    this.unticked[on ? "delete" : "add"](tag);
    this.draft.amend({ variants: this.#variants() });
  }

  #variants() {
    return (!this.ticked.size && this.detail?.variants?.filter((tag) => !this.unticked.has(tag))) || [];
  }

  /** For the ticked rows, or else for the selected one. @param {Asked} choice */
  async propose(choice) {
    await this.ready();
    const { detail, ticked, state } = this;
    if (!detail || !["word", "ingredient"].includes(detail.kind)) {
      return this.stop("Choose a word or an ingredient first.");
    }
    if (choice.action !== "defer" && this.aboutWords === (choice.action === "verdict")) {
      return this.stop(
        this.aboutWords
          ? "A word needs a name before it can have a verdict."
          : "This is an ingredient: give it a verdict.",
      );
    }
    const lacking = state.conditions.find((name) => !detail.verdicts?.[name]);
    const condition = this.view.condition || (lacking ?? state.conditions[0] ?? "");
    const tags = ticked.size ? [...ticked.keys()] : [detail.ingredient ?? detail.tag];
    const asked = { tags, variants: this.#variants(), until: detail.until, scope: "family", condition, ...choice };
    const name = ticked.size ? [...ticked.values()][0].name : detail.name;
    this.draft.open(
      asked,
      tags.length > 1 ? `These ${tags.length} rows` : `“${name}”`,
      ticked.size ? this.#tickedAt : detail.version,
    );
  }

  /** @param {string} key */
  undo(key) {
    return this.saveAtOnce({ action: "undo", key }, "Take this back?");
  }

  /** With no preview, unless it turns out to need a confirmation. @param {Asked} asked @param {string} title */
  async saveAtOnce(asked, title) {
    await this.save(asked, this.detail?.version ?? this.state.version, null, title);
  }

  /** @param {Asked} asked @param {number} version @param {string | null} confirmed */
  async save(asked, version, confirmed, title = "") {
    this.say("Saving…");
    /** @type {Saved} */
    const answer = await this.ask("save", { asked, version, confirmed });
    if (answer.error) {
      if (answer.refused === "stale") {
        await this.catchUp();
        this.draft.version = this.#tickedAt = this.state.version;
      } else if (answer.refused && title) this.draft.open(asked, title, version);
      await (answer.refused === "unconfirmed" ? this.draft.question() : this.draft.preview());
      return this.stop(answer.error);
    }
    if (answer.saved) this.#mine.push(answer.saved);
    const onward = asked.action !== "undo" && asked.action !== "sheet";
    const done = new Set(asked.tags ?? [asked.key]);
    if (asked.tags) this.ticked.clear();
    this.draft.close();
    await (this.#looking = this.#look());
    const tags = this.state.rows.map((row) => row.tag);
    const next = onward
      ? tags.slice(tags.indexOf(this.#anchor)).find((tag) => !done.has(tag))
      : tags.find((tag) => tag === answer.subject);
    if (next || onward) this.select(next ?? tags.at(-1), kindOf(this.state.tab));
    else this.#loading = this.#load();
    this.further = answer.further;
    const offered = this.further &&
      button(
        `Give it a verdict for ${this.further.lacking.slice(0, 3).join(", ")}`,
        () => this.turns.take(() => this.goFurther()),
        "V",
        "further",
      );
    this.say([answer.message, " ", offered]);
    await this.ready();
  }

  /** To the ingredient of the word that was just named. */
  goFurther() {
    if (this.further) this.select(this.further.tag, "gap");
    else this.stop("The last decision needs no verdict.");
  }

  #draw() {
    const { state, detail, selected, ticked } = this;
    const parts = this.#parts;
    const hadFocus = this.root.matches(":focus-within");
    this.top?.draw(state);
    redraw(parts.list, [state.tab, state.rows, state.about], () => rowList(this, state));
    redraw(parts.pager, [state.tab, state.page, state.total], () => pager(this, state));
    for (const row of /** @type {NodeListOf<HTMLElement>} */ (parts.list.querySelectorAll("tbody tr"))) {
      row.ariaSelected = String(row.dataset.tag === selected?.tag);
      for (const box of row.querySelectorAll("input")) box.checked = ticked.has(row.dataset.tag ?? "");
    }
    const shown = ticked.size > 0 && selected?.kind === "gap" ? [...ticked.keys()] : null;
    redraw(parts.actions, [
      shown ?? (detail ? { ...detail, version: 0 } : selected),
      this.view.condition,
      state.conditions,
    ], () => {
      if (shown) return tickedRows(this);
      if (!detail) {
        return selected && [
          h(
            "h2",
            {},
            state.rows.find((row) => row.tag === selected.tag)?.name ?? selected.tag,
          ),
          h("p.note", {}, "Looking…"),
        ];
      }
      return (selected?.kind === "gap" ? gap : selected?.kind === "product" ? product : decision)(this, detail);
    });
    parts.back.hidden = !selected || !this.#anchor || selected.tag === this.#anchor;
    parts.evidence.hidden = Boolean(shown);
    this.finder.element.hidden = Boolean(selected) && selected?.kind !== "gap";
    redraw(parts.footer, [state.warnings, state.sources], () => [
      h("span.note", {}, HELP, state.sources),
      state.warnings.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, counted(state.warnings.length, "warning")),
        state.warnings.map((text) => h("p.note.wide", {}, text)),
      ),
    ]);
    if (hadFocus && !this.root.matches(":focus-within")) this.focus();
  }
}
