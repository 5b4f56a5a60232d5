// The top of the desk and the queue itself.
function makeControls(desk) {
  const slider = h("input", { type: "range", min: 0, ariaLabel: "Weight slider" });
  const weight = h("input", { type: "number", min: 0, step: "any", ariaLabel: "Weight" });
  const condition = h("select", { ariaLabel: "Condition", onchange: () => desk.change({ condition: condition.value }) });
  const search = h("input", { type: "search", placeholder: "Search  /", ariaLabel: "Search the queue" });
  const order = h("select", { ariaLabel: "Order" }, h("option", {}, "Score order"), h("option", {}, "Plan order"));
  const budget = h("input", { type: "number", min: 0, step: 1, ariaLabel: "Budget" });
  const budgetLabel = h("label", {}, "of ", budget, " gaps");
  const tabs = h(".tabs", { role: "tablist" });

  slider.oninput = () => {
    weight.value = desk.state.steps[slider.value];
    // A plan takes a moment, so it waits until the slider is let go.
    if (!desk.state.planned) desk.change({ weight: weight.valueAsNumber });
  };
  slider.onchange = () => desk.state.planned && desk.change({ weight: weight.valueAsNumber });
  for (const [name, input] of Object.entries({ weight, budget })) {
    input.onchange = () => {
      const valid = input.value !== "" && input.checkValidity();
      input.ariaInvalid = String(!valid);
      if (valid) desk.change({ [name]: input.valueAsNumber });
    };
  }
  search.oninput = () => desk.change({ search: search.value });
  order.onchange = () => desk.change({ planned: order.selectedIndex === 1 });

  function draw(state) {
    const idle = (input) => input !== input.getRootNode().activeElement;
    slider.max = state.steps.length - 1;
    if (idle(slider)) slider.value = state.steps.findLastIndex((step) => step <= state.weight);
    if (idle(slider) && idle(weight)) weight.value = state.weight;
    if (idle(search)) search.value = state.search;
    if (idle(budget)) budget.value = state.budget;
    order.selectedIndex = Number(state.planned);
    budgetLabel.hidden = !state.planned;
    fill(condition, h("option", { value: "" }, "Any condition"), state.conditions.map((name) => h("option", { value: name }, name)));
    condition.value = state.condition;
    fill(
      tabs,
      state.queues.map(([queue, title, count]) =>
        h(
          "button",
          { role: "tab", ariaSelected: String(queue === state.queue), onclick: () => desk.change({ queue, search: "" }) },
          title,
          h("span.note", {}, ` ${count.toLocaleString("en-US")}`),
        ),
      ),
    );
  }
  const row = h(".controls", {}, search, order, budgetLabel, condition, h("label.weight", {}, "Weight", slider, weight));
  return { element: h(".toolbar", {}, tabs, row), draw, search };
}

function header(desk, state) {
  const bar = state.buckets.map(([bucket, title, count]) => h("i", { "data-bucket": bucket, style: `flex:${count}`, title }));
  const legend = state.buckets.map(([bucket, title, count]) =>
    h("span", {}, h("i.swatch", { "data-bucket": bucket }), `${title} ${count.toLocaleString("en-US")}`),
  );
  const actions = [
    button("Undo", () => desk.undo(), "U"),
    button("Refresh counts", () => desk.act("refresh")),
    button("Export decisions", () => desk.act("export")),
  ];
  return [
    h(".title", {}, h("h2.headline", {}, state.headline), h(".controls", {}, actions)),
    bar.length > 0 && [h(".stack", {}, bar), h(".legend.note", {}, legend)],
    state.banner && h("p.banner", { role: "alert" }, state.banner),
  ];
}

function queueTable(desk, state) {
  const products = state.queue === "products";
  const titles = products ? ["#", "barcode", "problem", "live"] : [state.planned ? "step" : "#", "", "", "products", "seed", "live", "score", "", "only gap"];
  const cells = (row) =>
    products
      ? [h("td.n", {}, row.rank), h("td", {}, row.barcode), h("td", {}, row.title), h("td.n.live", {}, row.live)]
      : [
          h("td.n", {}, state.planned ? row.step : row.rank),
          h("td.n.move", { title: "Its move against the usual weight" }, row.move),
          h("td", {}, h("span.name", {}, row.name), h("span.id", {}, row.tag)),
          ["products", "seed", "live", "score"].map((name) => h(`td.n.${name}`, {}, row[name])),
          h("td", {}, h(".split", {}, [row.seed_part, row.live_part].map((part) => h("i", { style: `width:${part * 100}%` })))),
          h("td.n", {}, row.only_gap),
        ];
  const head = titles.map((title) => h(["barcode", "problem"].includes(title) ? "th" : `th.n${["seed", "live"].includes(title) ? `.${title}` : ""}`, {}, title));
  const rows = state.rows.map((row) => h("tr", { "data-tag": row.tag, onclick: () => desk.select(row.tag) }, cells(row)));
  const turn = (label, by) => Object.assign(button(label, () => desk.turn(by)), { disabled: state.page + by < 0 || state.page + by >= state.pages });
  return [
    state.plan && h("p.note", {}, state.plan),
    h("table.queue", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
    !rows.length && h("p", {}, state.search ? "No row matches the search." : "This queue is empty."),
    h(
      ".controls",
      {},
      turn("Previous", -1),
      turn("Next", 1),
      h("span.note.grow", {}, `Page ${state.page + 1} of ${state.pages.toLocaleString("en-US")}, ${counted(state.total, "row")}`),
      button("CSV", () => desk.download(".csv")),
      button("Excel", () => desk.download(".xlsx")),
    ),
  ];
}

function footer(desk, state, open) {
  const folded = (name, summary, ...children) => h("details", { open: open.has(name), ontoggle: (event) => open[event.target.open ? "add" : "delete"](name) }, h("summary", {}, summary), children);
  const recent = state.recent.map(([key, who, what]) =>
    h("tr", {}, h("td", {}, what), h("td.note", {}, who), h("td.n", {}, button("Take back", () => desk.undo(key)))),
  );
  return [
    folded("log", `${counted(state.decided, "decision")} in ${state.log}`, h("table", {}, recent)),
    state.warnings.length > 0 && folded("warnings", counted(state.warnings.length, "warning"), state.warnings.map((text) => h("p.note", {}, text))),
    h("p.note.wide", {}, "↑ ↓ choose a row · ← → turn the page · Enter saves what is proposed · Esc cancels. ", state.about),
  ];
}
