// Holds the parts together, and takes the keys.
function render({ model, el }) {
  const ask = connect(model);
  const [top, list, actions, proof, bottom] = [h("header"), h(".list"), h(".actions"), h(".evidence"), h("footer")];
  const status = h("p.status", { role: "status" }, "Loading…");
  const root = h(".wb.desk", { tabIndex: 0, "data-lm-suppress-shortcuts": "true" });
  const unfolded = new Set();
  let [selected, detail, covered, changes, evidenceTimer] = [null, null, new Set(), {}, 0];

  const desk = {
    ask,
    state: null,
    focus: () => root.focus({ preventScroll: true }),
    change(more) {
      changes = { ...changes, ...more };
      sendChanges();
    },
    turn(by) {
      const page = desk.state.page + by;
      if (page >= 0 && page < desk.state.pages) desk.change({ page });
    },
    select(tag) {
      selected = tag;
      detail = null;
      proposal.close();
      mark();
      const row = desk.state.rows.find((each) => each.tag === tag);
      fill(proof);
      if (desk.state.queue === "products" && row) return fill(actions, productDetail(row));
      fill(actions, tag && [h("h2", {}, row?.name ?? tag), h("p.note", {}, "Looking…")]);
      if (tag) loadDetail();
    },
    propose(choice) {
      if (!detail) return;
      const { conditions, condition } = desk.state;
      const has = (name) => detail.relatives?.some((row) => row.relation === "itself" && row.condition === name);
      const defaults = { until: detail.until, scope: "family", source: "", condition: condition || (conditions.find((name) => !has(name)) ?? conditions[0] ?? "") };
      proposal.open({ tag: detail.ingredient ?? detail.tag, variants: [...covered], ...defaults, ...choice }, detail.name);
    },
    cover(tag, on) {
      covered[on ? "add" : "delete"](tag);
      proposal.amend({ variants: [...covered] });
    },
    async act(request, values) {
      say("Working…");
      const answer = await ask(request, values);
      if (answer.state) draw(answer.state, { prefer: answer.tag, again: true });
      say(answer.error ?? answer.message, answer.error);
      if (answer.unscored) status.append(" ", button(`Give it a verdict for ${answer.lacking.join(", ")}`, () => desk.select(answer.unscored), "V", "further"));
    },
    undo: (key) => desk.act("undo", { key }),
    async download(kind) {
      const answer = await ask("download", { kind });
      if (answer.error) return say(answer.error, true);
      const href = URL.createObjectURL(new Blob([answer.file]));
      h("a", { href, download: answer.name }).click();
      URL.revokeObjectURL(href);
    },
  };
  const controls = makeControls(desk);
  const proposal = makeProposal(desk);

  const sendChanges = latest(async () => {
    const sent = changes;
    changes = {};
    const answer = await ask("view", sent);
    if (answer.error) return say(answer.error, true);
    if (!desk.state) say("");
    const elsewhere = ["page", "queue", "search", "planned"].some((name) => name in sent);
    draw(answer.state, { prefer: elsewhere ? answer.state.rows[0]?.tag : selected, again: "condition" in sent, stay: !elsewhere && !("condition" in sent) });
  });

  const loadDetail = latest(async () => {
    const tag = selected;
    const answer = tag && (await ask("select", { tag }));
    if (!answer || tag !== selected) return;
    if (answer.error) return fill(actions, h("p.banner", {}, answer.error));
    detail = answer;
    covered = new Set(answer.variants);
    const why = desk.state.rows.find((row) => row.tag === tag)?.why;
    fill(actions, h("h2", {}, answer.name, " ", h("span.id", {}, tag)), why && h("p", {}, why), (answer.ingredient ? ingredientActions : wordActions)(desk, answer));
    clearTimeout(evidenceTimer);
    evidenceTimer = setTimeout(async () => {
      const found = tag === selected && (await ask("evidence", { tag }));
      if (found && tag === selected) fill(proof, evidence(found));
    }, 120);
  });

  function say(text, failed) {
    fill(status, text);
    status.classList.toggle("banner", Boolean(failed));
  }

  function mark() {
    for (const row of list.querySelectorAll("tbody tr")) row.ariaSelected = String(row.dataset.tag === selected);
  }

  function draw(state, { prefer, again, stay }) {
    const place = Math.max(desk.state?.rows.findIndex((row) => row.tag === selected) ?? 0, 0);
    const hadFocus = root.contains(root.getRootNode().activeElement);
    desk.state = state;
    fill(top, header(desk, state));
    controls.draw(state);
    fill(list, queueTable(desk, state));
    fill(bottom, footer(desk, state, unfolded));
    // When a row leaves, the one that takes its place is next. A slider move keeps the row that is being worked on.
    const tags = state.rows.map((row) => row.tag);
    const next = (stay && selected) || [prefer, selected].find((tag) => tags.includes(tag)) || (tags[Math.min(place, tags.length - 1)] ?? null);
    if (next !== selected || again) desk.select(next);
    mark();
    if (hadFocus && !root.contains(root.getRootNode().activeElement)) desk.focus();
  }

  function step(by) {
    const tags = desk.state.rows.map((row) => row.tag);
    const next = tags[tags.indexOf(selected) + by];
    if (next === undefined) return desk.turn(by);
    desk.select(next);
    list.querySelector('[aria-selected="true"]').scrollIntoView({ block: "nearest" });
  }

  const verdict = (value) => () => detail?.ingredient && desk.propose({ action: "verdict", verdict: value });
  const keys = {
    arrowdown: () => step(1),
    arrowup: () => step(-1),
    arrowright: () => desk.turn(1),
    arrowleft: () => desk.turn(-1),
    "/": () => controls.search.focus(),
    f: () => actions.querySelector(".find")?.focus(),
    i: () => !detail?.ingredient && desk.propose({ action: "ignore" }),
    d: () => desk.propose({ action: "defer" }),
    t: () => proposal.isOpen() && proposal.element.querySelector(".switch")?.click(),
    v: () => status.querySelector(".further")?.click(),
    o: verdict("ok"),
    l: verdict("limit"),
    a: verdict("avoid"),
    u: () => desk.undo(),
  };
  for (const place of [0, 1, 2, 3, 4]) keys[place + 1] = () => actions.querySelectorAll(".suggestions .hinted")[place]?.click();

  root.addEventListener("keydown", (event) => {
    if (!desk.state || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const key = event.key.toLowerCase();
    const typing = event.target.matches("input:not([type=checkbox]), select");
    // Holding a key must not save or undo a row of decisions.
    if (event.repeat && !key.startsWith("arrow")) return;
    if (key === "escape" || (key === "enter" && event.target === controls.search)) {
      proposal.close();
      desk.focus();
    } else if (key === "enter" && !event.target.matches("button, summary") && (!typing || proposal.element.contains(event.target))) {
      proposal.save();
    } else if (!typing && Object.hasOwn(keys, key)) {
      keys[key]();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  // A redraw removes the button that was clicked, and the keys would go with its focus.
  root.addEventListener("click", () => root.contains(root.getRootNode().activeElement) || desk.focus());

  fill(root, top, controls.element, status, h(".panes", {}, list, h(".detail", {}, actions, proposal.element, proof)), bottom);
  el.append(root);
  sendChanges().then(() => document.body.dataset.voila && desk.focus());
}

export default { render };
