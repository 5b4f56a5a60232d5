// The top of the desk: what the app can answer, the tabs, and the controls of the view.
import { button, dropDown, fill, h, input, offer, redraw, tick } from "./elements.js";
import { errand, upload } from "./errands.js";

/** @typedef {import("./desk.js").Desk} Desk */
const ANOTHER = "\n";

/** @param {Desk} desk @param {number[]} steps the slider's stops */
export function makeTop(desk, steps) {
  const [summary, undoing, tabs, switches] = [
    h(".summary"),
    h("span.undoing"),
    h(".tabs", { role: "tablist" }),
    h(".controls.planning"),
  ];
  const search = input("Search the queue", {
    type: "search",
    placeholder: "Search  /",
    oninput: () => desk.change({ search: search.value }),
  });
  const slider = input("Weight slider", { type: "range", min: 0, max: steps.length - 1 });
  const weight = input("Weight", { type: "number", min: 0, step: "any", required: true });
  const budget = input("Budget", { type: "number", min: 0, step: 1, required: true });
  const curator = input("Your name", { required: true, pattern: ".*\\S.*" }, "curator");
  const fresh = input("New condition", { placeholder: "Its name, then Enter", hidden: true });
  const condition = dropDown("Condition", (value) => {
    fresh.hidden = value !== ANOTHER;
    if (fresh.hidden) desk.change({ condition: value });
    else setTimeout(() => fresh.focus());
  });

  slider.oninput = () => {
    weight.valueAsNumber = steps[slider.valueAsNumber];
    // A plan takes a moment, so it waits until the slider is let go.
    if (desk.view.tab !== "plan") desk.change({ weight: weight.valueAsNumber });
  };
  slider.onchange = () => desk.change({ weight: weight.valueAsNumber });
  for (const [name, box] of Object.entries({ weight, budget, curator })) {
    box.onchange = () => {
      box.ariaInvalid = String(!box.checkValidity());
      if (box.checkValidity()) desk.change({ [name]: box.type === "number" ? box.valueAsNumber : box.value.trim() });
    };
  }
  fresh.onchange = () => {
    const name = fresh.value.trim().toLowerCase().replace(/\s+/g, " ");
    Object.assign(fresh, { value: "", hidden: true });
    desk.change({ condition: name });
    desk.focus();
  };

  const file = input("A filled-in sheet", { type: "file", accept: ".csv,.tsv,.xlsx", hidden: true });
  file.onchange = () => {
    const [chosen] = file.files ?? [];
    if (chosen) desk.turns.take(() => upload(desk, chosen));
    file.value = "";
  };
  const sending = (/** @type {string} */ label, /** @type {string} */ request, values = {}) =>
    button(label, () => errand(desk, request, values));
  const actions = h(
    ".controls",
    {},
    undoing,
    button("Apply a sheet", () => file.click()),
    sending("Refresh counts", "refresh"),
    sending("Export decisions", "export", { full: false }),
    sending("Export for the app", "export", { full: true }),
    file,
  );
  const weighing = h("label.weight", {}, "Weight", slider, weight);
  const controls = h(".controls", {}, search, condition, fresh, weighing, h("label.who", {}, "You are ", curator));
  const element = h("header", {}, h(".title", {}, summary, actions), h(".toolbar", {}, tabs, controls), switches);

  /** @param {State} state */
  function draw(state) {
    const { view } = desk;
    const idle = (/** @type {Element} */ box) => !box.matches(":focus");
    if (idle(slider)) slider.valueAsNumber = steps.findLastIndex((step) => step <= view.weight);
    if (idle(slider) && idle(weight)) weight.valueAsNumber = view.weight;
    if (idle(budget)) budget.valueAsNumber = view.budget;
    if (idle(curator)) curator.value = view.curator;
    if (search.value !== view.search) search.value = view.search;
    const names = [...new Set([...state.conditions, view.condition])].filter(Boolean);
    if (fresh.hidden) {
      offer(
        condition,
        [["", "Any condition"], ...names.map((name) => [name]), [ANOTHER, "Add a condition…"]],
        view.condition,
      );
    }
    redraw(summary, [state.headline, state.buckets, state.banners], () => coverage(state));
    redraw(undoing, state.undo, () => undoButton(desk, state));
    redraw(tabs, [state.tabs, view.tab], () =>
      state.tabs.map(([tab, title, count]) => {
        const onclick = () => desk.change({ tab, search: "" });
        return h(
          "button",
          { role: "tab", ariaSelected: String(tab === view.tab), onclick },
          title,
          count !== null && h("span.note", {}, ` ${count.toLocaleString("en-US")}`),
        );
      }));
    switches.hidden = view.tab !== "plan";
  }

  fill(
    switches,
    h("label", {}, budget, " steps"),
    tick(
      "Pass over products that already hold an avoid",
      desk.view.avoid_settles,
      (on) => desk.change({ avoid_settles: on }),
    ),
    tick("Family steps", desk.view.families, (on) => desk.change({ families: on })),
    button("Plan again", () => desk.change({ round: Date.now() })),
  );
  return { element, draw, search };
}

/** @param {State} state */
function coverage(state) {
  const bar = state.buckets.map(([bucket, , count]) => h("i", { "data-bucket": bucket, style: `flex:${count}` }));
  const legend = state.buckets.map(([bucket, title, count]) =>
    h("span", {}, h("i.swatch", { "data-bucket": bucket }), `${title} ${count.toLocaleString("en-US")}`)
  );
  return [
    h("h1.headline", {}, state.headline),
    bar.length > 0 && [h(".stack", {}, bar), h(".legend.note", {}, legend)],
    state.banners.map((text) => h("p.banner", { role: "alert" }, text)),
  ];
}

/** It takes back the one decision that it names. @param {Desk} desk @param {State} state */
function undoButton(desk, { undo }) {
  const what = undo && (undo.size > 1 ? `${undo.size} decisions, such as ${undo.said}` : undo.said);
  const label = ["Undo", what && h("span.what", {}, ` ${what}`)];
  const element = button(label, () => undo && desk.turns.take(() => desk.undo(undo.key)), "U", "undo");
  return Object.assign(element, { disabled: !undo, title: what ?? "Nothing to undo in this tab" });
}
