// The rows of the tab in view.
import { badge, button, counted, h, number } from "./elements.js";
import { errand } from "./errands.js";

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
  column("only_gap", "only gap", "n.least", "The demand that this row alone keeps from an answer"),
];
const DECISIONS = [column("name", "decision"), column("who", "who"), column("date", "date", "n.minor")];
/** @type {Record<string, Column[]>} */
const COLUMNS = {
  unnamed: GAPS,
  unscored: GAPS,
  products: [
    column("rank", "#", "n"),
    column("name", "barcode"),
    column("problem", "problem"),
    column("live", "lookups", "n.live"),
  ],
  doubts: [
    column("rank", "#", "n"),
    column("name", "product"),
    column("condition", "for", "whole"),
    column("score", "score", "n.score.minor"),
  ],
  suspects: [column("name", "suspect"), column("condition", "for", "whole"), column("verdict", "now")],
  rules: [column("name", "rule on"), column("says", "says")],
  deferred: [column("name", "name"), column("who", "who", "minor"), column("until", "until", "n")],
  plan: [
    column("step", "step", "n"),
    column("name", "name"),
    column("closes", "closes", "n"),
    column("unlocks", "unlocks", "n.score"),
  ],
  review: DECISIONS,
  history: DECISIONS,
};

/** @param {Desk} desk */
export function rowList(desk) {
  const { list, ticks } = desk;
  const columns = COLUMNS[list.tab];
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
    { tabIndex: 0 },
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
    case "verdict":
      return row.condition && badge(row.verdict);
    case "name":
      return [
        h("span.name", {}, row.name),
        " ",
        row.scope === "family" && badge("family"),
        row.status && badge(row.status),
        row.remark && h("span.id", {}, row.remark),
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
    turning("Previous", -1),
    turning("Next", 1),
    h("span.note.grow", {}, `Page ${page + 1} of ${number(pages)}, ${counted(total, "row")}`),
    downloads.includes("sheet") && button("Sheet to fill in", sheet),
    downloads.includes("queue") && [
      button("CSV", () => errand(desk, "download", { kind: ".csv" })),
      button("Excel", () => errand(desk, "download", { kind: ".xlsx" })),
    ],
  );
}
