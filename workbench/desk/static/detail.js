// The selected row: what can be done with it, and the evidence.
const ADVICE = {
  absent: "The catalog lacks this barcode. Add the product to the catalog.",
  withheld: "The catalog withholds this product. Review it there, and publish it.",
  no_ingredients: "The catalog has this product but no ingredients for it. Add them from its label.",
};

function productDetail(row) {
  return [h("h2", {}, row.barcode), h("p", {}, `${counted(row.live, "lookup")}. ${ADVICE[row.problem]}`)];
}

function entryChoice(desk, entry, key) {
  const choose = (action) => () => desk.propose({ action, id: entry.id, name: entry.name });
  const hinted = (action) => (entry.action === action ? [key, "hinted"] : []);
  const buttons = entry.id
    ? [button("Same as", choose("alias"), ...hinted("alias")), button("Kind of", choose("add"), ...hinted("add"))]
    : [button("Ignore", choose("ignore"), key, "hinted")];
  return h(
    ".choice",
    { "data-id": entry.id ?? "" },
    h(
      ".grow",
      {},
      h("b", {}, entry.name ?? "Not an ingredient"),
      entry.parents?.length > 0 && h("span.note", {}, ` under ${entry.parents.join(", ")}`),
      h(".note", {}, entry.reason ? `${Math.round(entry.confidence * 100)}% · ${entry.reason}` : entry.id),
    ),
    buttons,
  );
}

function wordActions(desk, detail) {
  const found = h(".found");
  const find = h("input.find.grow", { type: "search", placeholder: "Find another ingredient  F", ariaLabel: "Find an ingredient" });
  const look = latest(async () => {
    const answer = find.value.trim() ? await desk.ask("find", { text: find.value }) : { found: null };
    fill(found, answer.found?.map((entry) => entryChoice(desk, entry)), answer.found?.length === 0 && h("p.note", {}, "No ingredient has that name."));
  });
  find.oninput = () => look();
  find.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    event.stopPropagation();
    found.querySelector("button")?.focus();
  };
  const variant = (tag) => {
    const onchange = (event) => desk.cover(tag, event.target.checked);
    return h("label.variant", {}, h("input", { type: "checkbox", checked: true, onchange }), tag);
  };
  return [
    detail.variants.length > 0 && h("p.wide", {}, h("span.note", {}, "The decision also covers "), detail.variants.map(variant)),
    h("h3", {}, "Where it may belong"),
    h(".suggestions", {}, detail.suggestions.map((entry, place) => entryChoice(desk, entry, String(place + 1)))),
    !detail.suggestions.length && h("p.note", {}, "Nothing in the taxonomy is close."),
    h(".controls", {}, find, button("Not an ingredient", () => desk.propose({ action: "ignore" }), "I"), deferButton(desk)),
    found,
  ];
}

function deferButton(desk) {
  return button("Defer", () => desk.propose({ action: "defer" }), "D");
}

function ingredientActions(desk, detail) {
  const { conditions } = desk.state;
  const relatives = new Map();
  for (const row of detail.relatives) {
    relatives.set(row.ingredient, { ...row, verdicts: { ...relatives.get(row.ingredient)?.verdicts, [row.condition]: row.verdict } });
  }
  const line = (row) =>
    h("tr", {}, h("td", {}, row.name, h("span.note", {}, ` ${row.relation}`)), conditions.map((name) => h(`td.${row.verdicts[name] ?? "note"}`, {}, row.verdicts[name] ?? "–")));
  const verdicts = ["ok", "limit", "avoid"].map((verdict) => button(verdict, () => desk.propose({ action: "verdict", verdict }), verdict[0].toUpperCase()));
  return [
    h("p.note", {}, `Stored as ${detail.spellings.join(", ") || "nothing yet"}.`),
    h(".controls", {}, h("b", {}, "Verdict"), verdicts, h(".grow"), deferButton(desk)),
    h("h3", {}, "Its relatives"),
    h("table.relatives", {}, h("tr", {}, h("th"), conditions.map((name) => h("th", {}, name))), [...relatives.values()].map(line)),
  ];
}

function evidence(answer) {
  const word = (row) => (row.guessed ? h("mark.guessed", { title: "The likeliest phrase: the label does not print this tag" }, row.word) : h("mark", {}, row.word));
  const product = (row) =>
    h(
      ".product",
      {},
      h("b", {}, row.product_name ?? row.barcode),
      h("span.note", {}, ` ${[row.brands, row.barcode, `seed ${row.seed}`, `live ${row.live}`].filter(Boolean).join(" · ")}`),
      h(".label", {}, row.before, row.word && word(row), row.after),
    );
  const neighbour = (row) => h("span.chip", { title: `${row.tag}: on ${row.shared} of ${row.labels} labels` }, row.name);
  if (answer.error) return h("p.note", {}, answer.error);
  return [
    answer.warnings.map((text) => h("p.banner", {}, text)),
    answer.neighbours.length > 0 && [h("h3", {}, "Unusually often beside"), h("p.wide", {}, answer.neighbours.map(neighbour))],
    answer.products.length > 0 && [h("h3", {}, "The products behind it"), answer.products.map(product)],
  ];
}
