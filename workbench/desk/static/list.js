// The rows of the list in view.
import { badge, button, counted, h, number } from "./elements.js";
import { errand } from "./errands.js";
import { drawButtons } from "./spot.js";
import { boxToLeave, changeInTurn } from "./top.js";

/** @typedef {{key: string, title: string, classes: string, help?: string}} Column */

/** @param {string} key @param {string} title @returns {Column} */
function column(key, title, classes = "", help = "") {
  return { key, title, classes, help };
}

// A narrow list leaves out the columns of the class `least`, and then those of `minor`.
const GAPS = [
  column("rank", "#", "n"),
  column("name", "name"),
  column("products", "products", "n.minor"),
  column("seed", "seed", "n.seed.minor", "The popularity that came with the catalog"),
  column("live", "live", "n.live.minor", "Our own lookups, this month and last"),
  column("score", "score", "n.score", "Seed, plus weight × live"),
  column("bar", "seed and live", "least"),
];
const DECISIONS = [column("name", "decision"), column("who", "who"), column("date", "date", "n.minor")];
const DEFERRED = [column("name", "name"), column("who", "who", "minor"), column("until", "until", "n")];
/** @type {Record<string, Column[]>} */
const COLUMNS = {
  unnamed: GAPS,
  unscored: GAPS,
  read: [column("name", "word"), column("parts", "counts as"), column("products", "products", "n")],
  products: [
    column("rank", "#", "n"),
    column("name", "product"),
    column("problem", "problem"),
    column("live", "lookups", "n.live"),
  ],
  spot: [
    column("name", "product"),
    column("condition", "for", "whole"),
    column("times", "picks", "n.minor", "How often the draw picked it. It is read once."),
  ],
  doubts: [
    column("rank", "#", "n"),
    column("name", "product"),
    column("condition", "for", "whole"),
    column("score", "score", "n.score.minor"),
  ],
  rules: [column("name", "rule on"), column("says", "says")],
  "deferred-unnamed": DEFERRED,
  "deferred-unscored": DEFERRED,
  plan: [
    column("name", "what to do"),
    column("products", "products", "n", "The products that get an answer, once the steps above are done too"),
    column("unlocks", "their score", "n.score.minor", "Their popularity, plus weight × our own lookups"),
  ],
  review: DECISIONS,
  history: DECISIONS,
};

/** The lists of the open tab. One that is empty is not offered. @param {Desk} desk */
export function filters(desk) {
  const { view, summary } = desk;
  const tab = desk.list.tabs.find((each) => each.lists.some(([name]) => name === view.list));
  // A spot check is started from its list, so that one is there even when it is empty.
  const always = [tab?.lists[0][0], view.list, "spot"];
  const offered = tab?.lists.filter(([name]) => always.includes(name) || summary.counts[name]) ?? [];
  if (offered.length < 2) return null;
  const buttons = offered.map(([name, title]) =>
    button(
      [title, h("span.note", {}, ` ${number(summary.counts[name] ?? 0)}`)],
      () => changeInTurn(desk, { list: name }),
      {
        class: "chip",
        "aria-pressed": String(name === view.list),
      },
    )
  );
  return h(".filters", {}, buttons);
}

/** @param {Desk} desk */
export function rowList(desk) {
  const { list, ticks } = desk;
  const columns = COLUMNS[list.name];
  const tickable = list.rows.filter((row) => row.queue);
  const allTicked = tickable.every((row) => ticks.has(row));
  const tickAll = tickBox(desk, "Tick every row of this page", allTicked, (on) => ticks.set(tickable, on));
  const head = h(
    "tr",
    {},
    tickable.length > 0 && h("th", {}, tickAll, h("span.unseen", {}, "Tick")),
    columns.map(({ title, classes, help }) => h(`th.${classes}`, { title: help || undefined }, title)),
  );
  const rows = list.rows.map((row) => line(desk, row, columns, tickable.length > 0));
  const empty = desk.view.search ? "No row matches the search." : "There is nothing here.";
  return h(
    ".list",
    { tabIndex: 0, "data-list": list.name },
    h("p.note.wide", {}, list.about),
    h("table.queue", { role: "grid", "aria-label": "Rows" }, h("thead", {}, head), h("tbody", {}, rows)),
    !rows.length && h("p", {}, empty),
  );
}

/** @param {Desk} desk @param {Row} row @param {Column[]} columns @param {boolean} withTicks */
function line(desk, row, columns, withTicks) {
  const onClick = desk.inTurn(() => {
    desk.moveTo(row);
    desk.revealDetail();
  });
  const ticked = (/** @type {boolean} */ on, /** @type {boolean} */ range) => {
    if (range) desk.ticks.setRange(row, on);
    else desk.ticks.set([row], on);
  };
  return h(
    "tr",
    {
      key: row.key,
      "data-tag": row.tag,
      "aria-selected": String(row.key === desk.memory.anchor && isAtAnchor(desk)),
      onClick,
    },
    withTicks && h("td", {}, row.queue && tickBox(desk, `Tick ${row.name}`, desk.ticks.has(row), ticked)),
    columns.map(({ key, classes }) => h(`td.${classes}`, {}, cell(row, key))),
  );
}

/** Whether the row where work goes on is the one that is open, or the one from which a product was opened. @param {Desk} desk */
function isAtAnchor({ memory }) {
  const [origin] = [...memory.trail, memory.selected];
  return origin?.key === memory.anchor;
}

/** @param {Desk} desk @param {string} label @param {boolean} checked @param {(on: boolean, range: boolean) => void} act */
function tickBox(desk, label, checked, act) {
  const onClick = (/** @type {MouseEvent & FieldEvent} */ event) => {
    event.stopPropagation();
    const on = event.currentTarget.checked;
    desk.turns.take(() => act(on, event.shiftKey));
  };
  return h("input", { type: "checkbox", "aria-label": label, tabIndex: -1, checked, onClick });
}

/** @param {Row} row @param {string} key @returns {Child} */
function cell(row, key) {
  switch (key) {
    case "bar":
      return h(
        ".split",
        {},
        [row.seed_part, row.live_part].map((part) => h("i", { style: `width:${(part ?? 0) * 100}%` })),
      );
    case "rank":
      return [row.move && h("span.move", { title: "Its move against the usual weight" }, row.move, " "), row.rank];
    case "name":
      return [
        h("span.name", {}, row.name),
        " ",
        row.scope === "family" && badge("family"),
        row.suspect && badge("suspect"),
        row.status && badge(row.status),
        h("span.id", {}, row.suspect || row.remark),
      ];
    default:
      return row[key];
  }
}

/** @param {Desk} desk */
export function pager(desk) {
  const { page, pages, total, downloads } = desk.list;
  const turning = (/** @type {string} */ label, /** @type {number} */ by) =>
    button(label, desk.inTurn(() => desk.turnPage(by)), { disabled: page + by < 0 || page + by >= pages });
  const sheet = () => errand(desk, "sheet", { kind: ".xlsx", keys: desk.ticks.rows.map((row) => row.key) });
  return h(
    ".controls.pager",
    {},
    pages > 1 && [turning("← Page", -1), turning("Page →", 1)],
    h("span.note.grow", {}, pages > 1 ? `Page ${page + 1} of ${number(pages)}` : counted(total, "row")),
    desk.list.name === "plan" && planning(desk),
    desk.list.name === "spot" && drawButtons(desk),
    downloads.includes("sheet") && button("Sheet to fill in", sheet),
    downloads.includes("queue") && [
      button("CSV", () => errand(desk, "download", { kind: ".csv" })),
      button("Excel", () => errand(desk, "download", { kind: ".xlsx" })),
    ],
  );
}

/** @param {Desk} desk */
function planning(desk) {
  const typed = (/** @type {string} */ text) => desk.change({ budget: Number(text) });
  return [
    h("label", {}, boxToLeave(desk, "Budget", desk.view.budget, typed, { type: "number", min: 0, step: 1 }), " steps"),
    button("Plan again", () => changeInTurn(desk, { round: Date.now() })),
  ];
}
