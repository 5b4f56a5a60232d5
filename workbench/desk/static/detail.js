// The selected word or ingredient, or the ticked ones: what can be done, and the evidence.
import { badge, button, counted, fill, h, input, latest, table, tick } from "./elements.js";
import { logged } from "./review.js";

/** @type {Record<string, string>} */
const ADVICE = {
  absent: "The catalog lacks this barcode. Add the product to the catalog.",
  withheld: "The catalog withholds this product. Review it there, and publish it.",
  other_country: "This product is not sold in the chosen country.",
  no_ingredients: "The catalog has this product but no ingredients for it. Add them from its label.",
};

/** The box for finding an ingredient. It outlives redraws, with what was typed in it. @param {import("./desk.js").Desk} desk */
export function makeFinder(desk) {
  const found = h(".found");
  const box = input("Find an ingredient", { type: "search", placeholder: "Find an ingredient  F" }, "find");
  const search = latest(async () => {
    const text = box.value.trim();
    /** @type {{found?: Entry[]}} */
    const answer = text ? await desk.ask("find", { text }) : {};
    if (text !== box.value.trim()) return;
    fill(
      found,
      answer.found?.map((entry) => choice(desk, entry)),
      answer.found?.length === 0 && h("p.note", {}, "No ingredient has that name."),
    );
  });
  let searching = Promise.resolve();
  box.oninput = () => (searching = search());
  return {
    element: h(".finder", {}, box, found),
    box,
    clear: () => (box.value = "", fill(found)),
    enter: () => searching.then(() => found.querySelector("button")?.focus()),
  };
}

/** @param {import("./desk.js").Desk} desk @param {Entry} entry */
function choice(desk, entry, key = "") {
  const choose = (/** @type {string} */ action) => () =>
    desk.turns.take(() => desk.propose({ action, id: entry.id, name: entry.name }));
  const placing = (/** @type {string} */ label, /** @type {string} */ action) =>
    entry.action === action ? button(label, choose(action), key, "hinted") : button(label, choose(action));
  const open = button("Open", () => desk.turns.take(() => desk.select(entry.id ?? "", "gap")));
  const buttons = !desk.aboutWords
    ? open
    : entry.id
    ? [placing("Same as", "alias"), placing("Kind of", "add")]
    : placing("Ignore", "ignore");
  const cautions = Object.entries(entry.verdicts ?? {}).filter(([, verdict]) => verdict !== "ok").slice(0, 3);
  return h(
    ".choice",
    { "data-id": entry.id ?? "" },
    h(
      ".grow",
      {},
      h("b", {}, entry.name ?? "Not an ingredient"),
      entry.parents?.length ? h("span.note", {}, ` under ${entry.parents.join(", ")} `) : " ",
      cautions.map(([name, verdict]) => h("span.badge", { "data-is": verdict }, `${verdict} for ${name}`)),
      h(".note", {}, entry.reason ? `${Math.round((entry.confidence ?? 0) * 100)}% · ${entry.reason}` : entry.id),
      entry.warnings?.map((text) => h(".warning", {}, text)),
    ),
    buttons,
  );
}

/** @param {import("./desk.js").Desk} desk @param {boolean} words */
function decisionButtons(desk, words) {
  const proposing = (/** @type {Asked} */ asked) => () => desk.turns.take(() => desk.propose(asked));
  const verdicts = ["ok", "limit", "avoid"].map((verdict) =>
    button(verdict, proposing({ action: "verdict", verdict }), verdict[0].toUpperCase())
  );
  return h(
    ".controls",
    {},
    words ? button("Not an ingredient", proposing({ action: "ignore" }), "I") : [h("b", {}, "Verdict"), verdicts],
    button("Defer", proposing({ action: "defer" }), "D"),
  );
}

/** @param {import("./desk.js").Desk} desk */
export function tickedRows(desk) {
  const rows = [...desk.ticked.values()];
  return [
    h(
      "h2",
      {},
      `${counted(rows.length, "row")} ticked `,
      button("Clear", () => desk.turns.take(() => desk.tick(rows, false))),
    ),
    h("p.wide", {}, rows.map((row) => h("span.chip", {}, row.name))),
    h("p.note", {}, "One decision goes to all of them, and one undo takes it back."),
    decisionButtons(desk, desk.aboutWords),
  ];
}

/** @param {import("./desk.js").Desk} desk @param {Detail} detail */
export function gap(desk, detail) {
  const why = desk.state.rows.find((row) => row.tag === detail.tag)?.why;
  const words = detail.kind === "word";
  const variant = (/** @type {string} */ tag) => tick(tag, !desk.unticked.has(tag), (on) => desk.cover(tag, on));
  return [
    h("h2", {}, detail.name, " ", h("span.id", {}, detail.tag)),
    why && h("p", {}, why),
    detail.suspect.map((text) => h("p.warning", {}, text)),
    detail.decisions.length > 0 && h(".decided", {}, detail.decisions.map((each) => logged(desk, each))),
    words && detail.variants.length > 0 &&
    h("p.wide.variants", {}, h("span.note", {}, "The decision also covers "), detail.variants.map(variant)),
    words
      ? h(".suggestions", {}, detail.suggestions.map((entry, place) => choice(desk, entry, String(place + 1))))
      : h("p.note", {}, `${detail.state} Stored as ${detail.spellings.join(", ") || "nothing yet"}.`),
    words && !detail.suggestions.length && h("p.note", {}, "Nothing in the taxonomy is close."),
    decisionButtons(desk, words),
    !words && relatives(desk, detail),
  ];
}

/** @param {import("./desk.js").Desk} desk @param {Detail} detail */
function relatives(desk, detail) {
  const conditions = desk.view.condition ? [desk.view.condition] : desk.state.conditions.slice(0, 4);
  const rows = [...Map.groupBy(detail.relatives, (row) => row.ingredient).values()].map((own) => [
    [link(desk, own[0].name, own[0].ingredient, "gap"), h("span.note", {}, ` ${own[0].relation}`)],
    ...conditions.map((name) => badge(own.find((row) => row.condition === name)?.verdict)),
  ]);
  return h(".relatives", {}, table(["its relatives", ...conditions], rows));
}

/** @param {import("./desk.js").Desk} desk @param {string} label @param {string} tag @param {Kind} kind */
export function link(desk, label, tag, kind) {
  return button(label, () => desk.turns.take(() => desk.select(tag, kind)), "", "link");
}

/** @param {import("./desk.js").Desk} desk @param {Detail} detail */
export function product(desk, detail) {
  const answers = Object.entries(detail.answers).map(([name, answer]) => {
    const rows = detail.tags.map((each) => [
      link(desk, each.name, each.tag, "gap"),
      badge(each.verdicts[name] ?? (each.state === "named" ? null : each.state)),
      h(
        "span.note",
        {},
        [each.rules[name], each.suspect[name] && `Suspect: ${each.suspect[name]}`].filter(Boolean).join(". "),
      ),
    ]);
    const open = rows.length > 0 && [name, ""].includes(desk.view.condition);
    return h(
      "details.answer",
      { open },
      h("summary", {}, badge(answer), ` for ${name}`),
      rows.length > 0 && table(["ingredient", "verdict", "because"], rows),
    );
  });
  return [
    h("h2", {}, detail.name, " ", h("span.id", {}, [detail.brands, detail.tag].filter(Boolean).join(" · "))),
    detail.problem && h("p", {}, ADVICE[detail.problem]),
    h("p.label", {}, detail.ingredients_text),
    answers,
  ];
}

/** @param {import("./desk.js").Desk} desk @param {Evidence} found */
export function evidence(desk, found) {
  if (found.error) return h("p.note", {}, found.error);
  const guess = { title: "The likeliest phrase: the label does not print this tag" };
  const products = found.products.map((row) =>
    h(
      ".product",
      {},
      link(desk, row.product_name ?? row.barcode, row.barcode, "product"),
      h(
        "span.note",
        {},
        ` ${[row.brands, row.barcode, `seed ${row.seed}`, `live ${row.live}`].filter(Boolean).join(" · ")}`,
      ),
      h(
        ".label",
        {},
        row.before,
        row.word && (row.guessed ? h("mark.guessed", guess, row.word) : h("mark", {}, row.word)),
        row.after,
      ),
    )
  );
  const neighbours = found.neighbours.map((row) =>
    h("span.chip", { title: `${row.tag}: on ${row.shared} of ${row.labels} labels` }, row.name)
  );
  return [
    found.warnings.map((text) => h("p.banner", {}, text)),
    products.length > 0 && [h("h3", {}, "The products behind it"), products],
    neighbours.length > 0 && [h("h3", {}, "Unusually often beside"), h("p.wide", {}, neighbours)],
  ];
}
