// The rows of the tab in view.
import { badge, button, counted, h, input } from "./elements.js";
import { errand } from "./errands.js";

/** @type {Record<string, string[][]>} each column's key, title and classes */
const COLUMNS = {
  gaps: [
    ["rank", "#", "n"],
    ["name", "name", ""],
    ["products", "products", "n.minor"],
    ["seed", "seed", "n.seed.minor"],
    ["live", "live", "n.live.minor"],
    ["score", "score", "n.score"],
    ["bar", "seed and live", "least"],
    ["only_gap", "only gap", "n.least"],
  ],
  products: [["rank", "#", "n"], ["name", "barcode", ""], ["problem", "problem", ""], ["live", "lookups", "n.live"]],
  plan: [["step", "step", "n"], ["name", "name", ""], ["closes", "closes", "n"], ["unlocks", "unlocks", "n.score"]],
  decisions: [["name", "decision", ""], ["who", "who", ""], ["date", "date", "n.minor"]],
};
const TERMS =
  "A gap is a word that we cannot name, or an ingredient that we cannot score. Score is seed (the popularity that " +
  "came with the catalog) plus weight × live (our own lookups, this month and last).";

/** What a tab's rows are. @param {string} tab @returns {Kind} */
export function kindOf(tab) {
  return tab === "products" ? "product" : tab === "review" || tab === "history" ? "decision" : "gap";
}

/** @param {import("./desk.js").Desk} desk @param {State} state */
export function rowList(desk, state) {
  const gaps = kindOf(state.tab) === "gap";
  const columns = COLUMNS[state.tab] ?? COLUMNS[gaps ? "gaps" : "decisions"];
  const box = (/** @type {string} */ label, /** @type {(on: boolean, range: boolean) => void} */ act) => {
    const onclick = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      const on = element.checked;
      desk.turns.take(() => act(on, event.shiftKey));
    };
    const element = input(label, { type: "checkbox", tabIndex: -1, onclick });
    return element;
  };
  const head = [
    gaps &&
    h("th", {}, box("Tick every row of this page", (on) => desk.tick(state.rows, on)), h("span.unseen", {}, "Tick")),
    columns.map(([, title, kind]) =>
      h(
        `th.${kind}`,
        { title: title === "only gap" ? "The demand that this row alone keeps from an answer" : "" },
        title,
      )
    ),
  ];
  const rows = state.rows.map((row) =>
    h(
      "tr",
      { "data-tag": row.tag, onclick: () => desk.turns.take(() => desk.select(row.tag, kindOf(state.tab))) },
      gaps && h("td", {}, box(`Tick ${row.name}`, (on, range) => desk.tickRow(row, on, range))),
      columns.map(([key, , kind]) => h(`td.${kind}`, {}, cell(row, key, gaps))),
    )
  );
  return [
    h("p.note.wide", {}, state.about || (gaps && TERMS)),
    h("table.queue", { role: "grid", ariaLabel: "Rows" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
    !rows.length && h("p", {}, desk.view.search ? "No row matches the search." : "There is nothing here."),
  ];
}

/** @param {Row} row @param {string} key @param {boolean} withId */
function cell(row, key, withId) {
  if (key === "bar") {
    return h(
      ".split",
      {},
      [row.seed_part, row.live_part].map((part) => h("i", { style: `width:${(part ?? 0) * 100}%` })),
    );
  }
  if (key === "rank") {
    return [row.move && h("span.move", { title: "Its move against the usual weight" }, row.move, " "), row.rank];
  }
  if (key !== "name") return row[key];
  return [
    h("span.name", {}, row.name),
    " ",
    row.family && badge("family"),
    row.status && badge(row.status),
    withId && h("span.id", {}, row.tag),
  ];
}

/** @param {import("./desk.js").Desk} desk @param {State} state */
export function pager(desk, state) {
  const turn = (/** @type {string} */ label, /** @type {number} */ by) =>
    Object.assign(button(label, () => desk.turns.take(() => desk.turn(by))), {
      disabled: state.page + by < 0 || state.page + by >= state.pages,
    });
  const files = (/** @type {string} */ request, /** @type {string[]} */ [csv, xlsx]) => [
    button(csv, () => errand(desk, request, { kind: ".csv" })),
    button(xlsx, () => errand(desk, request, { kind: ".xlsx" })),
  ];
  return [
    turn("Previous", -1),
    turn("Next", 1),
    h(
      "span.note.grow",
      {},
      `Page ${state.page + 1} of ${state.pages.toLocaleString("en-US")}, ${counted(state.total, "row")}`,
    ),
    kindOf(state.tab) === "gap" &&
    button("Sheet to fill in", () => errand(desk, "sheet", { kind: ".xlsx", tags: [...desk.ticked.keys()] })),
    ["unnamed", "unscored", "products"].includes(state.tab) && files("download", ["CSV", "Excel"]),
  ];
}
