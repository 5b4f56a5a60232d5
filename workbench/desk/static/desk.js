// One tab of the desk: what it is looking at, and how each move changes that. Every change ends by drawing it all.
import { Digits } from "./digits.js";
import { Drafts } from "./drafts.js";
import { counted, render } from "./elements.js";
import { Finder } from "./finder.js";
import { Hold } from "./hold.js";
import { listen } from "./keys.js";
import { Link } from "./link.js";
import { blankMemory, placeOf, recall, remember, successor } from "./memory.js";
import { screen } from "./screen.js";
import { Summaries } from "./summaries.js";
import { Ticks } from "./ticks.js";
import { latest, Turns } from "./turns.js";

// Labels are not worth fetching for a row that is only passed through.
const LABELS_DELAY = 200;
const PRODUCTS_AHEAD = 5;
const WORDS_AHEAD = 2;
const CHANGES_THE_LIST = ["list", "search", "page"];
const CHANGES_THE_PLAN = ["weight", "condition", "budget", "round"];

export class Desk {
  root = document.createElement("div");
  /** What the curator has chosen. */
  memory = blankMemory(/** @type {View} */ ({}), []);

  // What Python has answered. None of it is stored.
  /** @type {Start | null} */
  started = null;
  list = /** @type {List} */ ({ rows: /** @type {Row[]} */ ([]), unlisted: /** @type {string[]} */ ([]) });
  /** @type {Detail | null} */
  detail = null;
  /** @type {Evidence | null} */
  evidence = null;
  /** @type {Summary} */
  summary = { headline: "", bars: [], counts: {} };
  /** @type {Status} */
  status = { text: "Opening the desk. A large catalog can take a minute." };

  /** The text in boxes whose value counts only once they are left. @type {Record<string, string>} */
  typed = {};
  /** @type {Hold | null} */
  hold = null;
  turns = new Turns((error) => this.stop(`Something went wrong: ${error}. Reload the page.`));
  drafts = new Drafts(this);
  digits = new Digits(this);
  ticks = new Ticks(this);
  finder = new Finder(this);
  #summaries = new Summaries(this);
  /** Where the selection goes when the list next arrives. @type {"first" | "anchor" | null} */
  #reselect = null;
  #looking = Promise.resolve();
  #loading = Promise.resolve();
  /** @type {Set<string>} */
  #prepared = new Set();
  #labelsTimer = 0;

  /** @param {Transport} transport */
  constructor(transport) {
    Object.assign(this.root, { className: "wb desk", tabIndex: -1 });
    this.root.dataset.lmSuppressShortcuts = "true";
    this.link = new Link(transport, () => this.draw(), (version) => {
      const isNew = this.list.version && version !== this.list.version;
      if (isNew && this.turns.idle) this.turns.take(() => this.catchUp());
    });
  }

  /** @param {HTMLElement | Document} listener what takes the keys */
  start(listener) {
    listen(this, listener);
    this.draw();
    return this.turns.take(async () => {
      /** @type {Answer<Start>} */
      const started = await this.ask("start");
      if (started.error) return this.stop(started.error);
      this.memory = recall(started.desk) ?? blankMemory(started.view, started.mine);
      this.started = started;
      await this.#summaries.now();
      await this.look();
      if (!this.status.failed) this.say("");
      this.#show(this.memory.selected);
      this.finder.seek(this.memory.sought);
      await this.ready();
    });
  }

  get view() {
    return this.memory.view;
  }

  get selectedRow() {
    return this.list.rows.find((row) => row.key === this.memory.selected?.key);
  }

  get focused() {
    return /** @type {Document} */ (this.root.getRootNode()).activeElement;
  }

  /** @template T @param {string} request @returns {Promise<Answer<T>>} */
  ask(request, values = {}) {
    return this.link.ask(request, this.view, values);
  }

  /** A handler that does this in its turn. @param {() => unknown} act */
  inTurn(act) {
    return () => this.turns.take(act);
  }

  /** Resolves once the list and the selected row's details are those of the view. */
  async ready() {
    await this.#looking;
    await this.#loading;
  }

  draw() {
    const hadFocus = this.root.contains(this.focused);
    render(screen(this), this.root);
    if (hadFocus && !this.root.contains(this.focused)) this.focus();
    if (this.started) remember(this.started.desk, this.memory);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** @param {string} selector of a box */
  focusOn(selector) {
    const box = /** @type {HTMLInputElement | null} */ (this.root.querySelector(selector));
    box?.focus();
    return box;
  }

  /** @param {string} text @param {Further | null} further the ingredient that may be given a verdict next */
  say(text, further = null) {
    this.status = { text, further };
    this.draw();
  }

  /** @param {string} text */
  warn(text) {
    this.status = { text, failed: true };
    this.draw();
  }

  /** Something was not done, so the keys that wait do nothing, nor do those that follow them at once. @param {string} why */
  stop(why) {
    if (this.turns.keysWaiting) this.hold = new Hold(this.turns.lastKeyWaiting);
    const dropped = this.turns.dropKeys();
    if (dropped > 0) this.warn(`${why} ${counted(dropped, "key")} typed after that did nothing.`);
    else this.warn(why);
  }

  /** An Enter did not save, so the keys that are still to come do nothing either. @param {string} why */
  refuse(why) {
    this.hold = new Hold(this.turns.lastKeyWaiting);
    this.stop(why);
  }

  /** Whether a key may act. @param {string} key @param {number} time when it was pressed */
  admits(key, time) {
    if (this.hold && key !== "escape") {
      const passes = this.drafts.asking ? this.hold.confirms(key, time) : this.hold.paused(time);
      if (!passes) {
        this.status = { ...this.status, held: true };
        this.draw();
        return false;
      }
    }
    this.hold = null;
    return true;
  }

  /** @param {Partial<View>} changes */
  change(changes) {
    const changed = (/** @type {string[]} */ names) => names.some((name) => name in changes);
    const replans = (changes.list ?? this.view.list) === "plan" && changed(["list", ...CHANGES_THE_PLAN]);
    if (replans || changed(CHANGES_THE_LIST)) {
      this.memory.view = { ...this.view, page: 0 };
      this.#reselect = "first";
    } else if (changed(["condition"]) && !this.memory.trail.length) this.#reselect ??= "anchor";
    this.memory.view = { ...this.view, ...changes };
    if (changed(["list"])) this.ticks.clear();
    if (changed(["condition"])) this.drafts.leaveCondition();
    if (replans) this.say("Planning…");
    else if (changed(["list", "condition"])) this.say("");
    else this.draw();
    this.#looking = this.#look().then(() => {
      if (this.status.text === "Planning…") this.say("");
      if (changed(["condition", "curator"])) this.#show(this.memory.selected);
    });
  }

  /** Undo then takes back this person's decisions, and no longer those of the earlier name. @param {string} curator */
  async rename(curator) {
    /** @type {Answer<Start>} */
    const theirs = await this.link.ask("start", { ...this.view, curator });
    if (theirs.error) return this.stop(theirs.error);
    this.memory.mine = theirs.mine;
    this.change({ curator });
  }

  look() {
    this.#looking = this.#look();
    return this.#looking;
  }

  #look = latest(async () => {
    const { view, memory } = this;
    /** @type {Answer<List>} */
    const list = await this.ask("look", { mine: memory.mine, ticked: memory.ticked.map((row) => row.key) });
    if (list.error) return this.stop(list.error);
    memory.anchor = successor(memory.anchor, this.list.rows, list.rows);
    this.list = list;
    this.#summaries.soon();
    this.drafts.followTicks();
    // The view has changed again, and its list is on the way.
    if (view !== this.view) return this.draw();
    memory.view = { ...view, page: list.page };
    const reselect = this.#reselect;
    this.#reselect = null;
    if (reselect === "first" || !memory.selected) {
      this.root.querySelector(".list")?.scrollTo(0, 0);
      this.select(list.rows[0]);
    } else if (reselect === "anchor") this.select(this.#anchorRow);
    else this.draw();
  });

  /** A catalog file takes as long to find one product as many, so the next few are asked for together. */
  async #prepareProducts() {
    const place = Math.max(this.list.rows.findIndex((row) => row.key === this.memory.anchor), 0);
    const coming = this.list.rows.slice(place).filter((row) => row.kind === "product").map((row) => row.tag);
    if (coming.slice(0, PRODUCTS_AHEAD).every((barcode) => this.#prepared.has(barcode))) return;
    this.#prepared = new Set(coming);
    await this.ask("prepare", { barcodes: coming });
  }

  /** Takes in what was decided elsewhere. The selection stays, even on a row that has left the list. */
  async catchUp() {
    await this.look();
    await this.reload();
    this.drafts.preview();
  }

  get #anchorRow() {
    return this.list.rows.find((row) => row.key === this.memory.anchor);
  }

  /** A row of the list. @param {Row | undefined} row */
  select(row) {
    this.memory.anchor = row?.key ?? "";
    this.memory.trail = [];
    this.#show(row ? placeOf(row) : null);
    this.root.querySelector('.list [aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }

  /** The curator moves to a row. @param {Row | undefined} row */
  moveTo(row) {
    if (row?.key !== this.memory.anchor) this.drafts.leave();
    // A list that is still on its way must not take the selection away.
    if (this.#reselect) this.#reselect = "anchor";
    this.select(row);
  }

  /** Looks at something aside, such as a product, with a way back. @param {Kind} kind @param {string} tag */
  visit(kind, tag, name = tag) {
    const { selected, trail } = this.memory;
    if (selected?.key === tag) return;
    if (selected) trail.push(selected);
    this.#show({ key: tag, kind, tag, name });
    this.revealDetail();
  }

  back() {
    const earlier = this.memory.trail.pop();
    if (earlier) this.#show(earlier);
    else this.select(this.#anchorRow);
  }

  /** To the ingredient of the word that was just named. */
  goFurther() {
    const { further } = this.status;
    if (further) this.visit("gap", further.tag, further.name);
    else this.stop("The last decision needs no verdict.");
  }

  /** On a phone the details lie below the list. */
  revealDetail() {
    if (matchMedia("(max-width: 720px)").matches) this.root.querySelector(".detail")?.scrollIntoView();
  }

  /** @param {Place | null} place */
  #show(place) {
    if (place?.key !== this.memory.selected?.key) {
      this.digits.clear();
      this.detail = this.evidence = null;
      this.finder.clear();
    }
    this.memory.selected = place;
    clearTimeout(this.#labelsTimer);
    if (place?.kind === "gap" && !this.evidence) this.#labelsTimer = setTimeout(this.#loadLabels, LABELS_DELAY);
    // Asked first, so that Python works while the page is laid out.
    this.reload();
    this.drafts.preview();
    this.draw();
  }

  reload() {
    this.#loading = this.#load();
    return this.#loading;
  }

  #load = latest(async () => {
    const { selected } = this.memory;
    if (!selected) return;
    /** @type {Answer<Detail>} */
    const detail = await this.ask("select", { kind: selected.kind, tag: selected.tag });
    if (selected.key !== this.memory.selected?.key) return;
    if (detail.error) {
      this.detail = null;
      return this.stop(detail.error);
    }
    this.detail = detail;
    this.draw();
    this.#prepareProducts();
  });

  #loadLabels = latest(async () => {
    const { selected } = this.memory;
    if (selected?.kind !== "gap") return;
    /** @type {Answer<Evidence>} */
    const evidence = await this.ask("evidence", { tag: selected.tag });
    if (selected.key !== this.memory.selected?.key) return;
    this.evidence = evidence;
    this.draw();
    await this.#prepareWords();
  });

  /** Suggestions are slow, so those of the next words are worked out while this one is read. */
  async #prepareWords() {
    const place = this.list.rows.findIndex((row) => row.key === this.memory.anchor);
    const coming = this.list.rows.slice(place + 1, place + 1 + WORDS_AHEAD).filter((row) => row.queue === "unnamed");
    if (coming.length > 0) await this.ask("prepare", { tags: coming.map((row) => row.tag) });
  }

  /** They take a query over the whole catalog, so they are fetched only when they are asked for. */
  async loadNeighbours() {
    const { evidence, memory } = this;
    if (!evidence || evidence.beside) return;
    evidence.beside = await this.ask("neighbours", { tag: memory.selected?.tag });
    this.draw();
  }

  /** Up or down the list, and on to the next page. @param {number} by */
  async step(by) {
    await this.#looking;
    const { rows } = this.list;
    const place = rows.findIndex((row) => row.key === this.memory.anchor);
    // From something that the list does not have, the first step down is to the row where work goes on.
    const isAway = this.memory.selected?.key !== this.memory.anchor;
    if (isAway && by > 0) return this.moveTo(rows[place]);
    const next = rows[place + by];
    if (next) return this.moveTo(next);
    const turned = await this.turnPage(by);
    if (turned && by < 0) this.select(this.list.rows.at(-1));
  }

  /** @param {number} by */
  async turnPage(by) {
    await this.#looking;
    const page = this.list.page + by;
    if (page < 0 || page >= this.list.pages) return false;
    this.drafts.leave();
    this.change({ page });
    await this.#looking;
    return true;
  }
}
