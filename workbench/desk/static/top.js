// The top of the desk: what the app can answer, the tabs, and the controls of the view.
import { button, dropDown, h, number, textBox, tick } from "./elements.js";
import { errand, upload } from "./errands.js";

// No condition can have this name.
const ANOTHER = "\n";

/** @param {Desk} desk */
export function top(desk) {
  const { view } = desk;
  const search = textBox("Search the queue", view.search, (search) => desk.change({ search }), {
    type: "search",
    class: "search",
    placeholder: "Search, or a barcode  /",
  });
  const traces = button("Traces", desk.inTurn(() => desk.visit("traces", " traces", "Traces")), {
    title: "What “may contain” means for each condition",
  });
  return h(
    "header",
    {},
    h(".title", {}, coverage(desk.summary), actions(desk)),
    desk.list.banners.map((text) => h("p.banner", { role: "alert" }, text)),
    h(".tabs", { role: "tablist" }, desk.list.tabs.map((each) => tab(desk, each))),
    h(".controls.toolbar", {}, search, conditions(desk), traces, weight(desk), settledSwitch(desk), who(desk)),
    view.tab === "plan" && planning(desk),
  );
}

/** @param {Desk} desk @param {Partial<View>} changes */
function changeInTurn(desk, changes) {
  desk.turns.take(() => desk.change(changes));
}

/**
 * A box whose value counts once it is left.
 * @param {Desk} desk @param {string} label @param {string | number} value @param {(text: string) => void} commit
 */
function boxToLeave(desk, label, value, commit, properties = {}) {
  const onChange = (/** @type {FieldEvent} */ { currentTarget: box }) => {
    const [text, problem] = [box.value.trim(), box.validationMessage];
    delete desk.typed[label];
    if (problem) desk.warn(`${label} stays as it was. ${problem}`);
    else commit(text);
  };
  const typing = (/** @type {string} */ text) => (desk.typed[label] = text);
  return textBox(label, desk.typed[label] ?? String(value), typing, { required: true, onChange, ...properties });
}

/** @param {Summary} summary */
function coverage({ headline, buckets }) {
  const bar = buckets.map(([bucket, , count]) => h("i", { "data-bucket": bucket, style: `flex:${count}` }));
  const legend = buckets.map(([bucket, title, count]) =>
    h("span", {}, h("i.swatch", { "data-bucket": bucket }), `${title} ${number(count)}`)
  );
  return h(
    ".summary",
    {},
    h("h1.headline", {}, headline),
    buckets.length > 0 && [h(".stack", {}, bar), h(".legend.note", {}, legend)],
  );
}

/** @param {Desk} desk */
function actions(desk) {
  const onChange = (/** @type {FieldEvent} */ { currentTarget: picker }) => {
    const [file] = picker.files ?? [];
    if (file) desk.turns.take(() => upload(desk, file));
    picker.value = "";
  };
  const picker = { type: "file", accept: ".csv,.tsv,.xlsx", hidden: true, "aria-label": "A filled-in sheet", onChange };
  return h(
    ".controls",
    {},
    undoButton(desk),
    button("Apply a sheet", () => desk.focusOn("[type=file]")?.click()),
    button("Refresh counts", () => errand(desk, "refresh")),
    button("Export decisions", () => errand(desk, "export", { full: false })),
    button("Export for the app", () => errand(desk, "export", { full: true })),
    h("input", picker),
  );
}

/** It takes back the one decision that it names. @param {Desk} desk */
function undoButton(desk) {
  const { undo } = desk.list;
  const look = { shortcut: "U", class: "undo" };
  if (!undo) return button("Undo", () => {}, { ...look, disabled: true, title: "Nothing to undo in this tab" });
  const what = undo.size > 1 ? `${undo.size} decisions, such as ${undo.said}` : undo.said;
  const label = ["Undo", h("span.what", {}, ` ${what}`)];
  return button(label, desk.inTurn(() => desk.drafts.undo(undo.key)), { ...look, title: what });
}

/** @param {Desk} desk @param {List["tabs"][number]} tab */
function tab(desk, [name, title]) {
  const count = desk.summary.counts[name];
  const label = [title, count !== undefined && h("span.note", {}, ` ${number(count)}`)];
  const choose = () => changeInTurn(desk, { tab: name, search: "" });
  return button(label, choose, { role: "tab", "aria-selected": String(name === desk.view.tab) });
}

/** @param {Desk} desk */
function conditions(desk) {
  const NEW = "New condition";
  const isAdding = NEW in desk.typed;
  const names = [...new Set([...desk.list.conditions, desk.view.condition])].filter(Boolean);
  const options = [["", "Any condition"], ...names.map((name) => [name]), [ANOTHER, "Add a condition…"]];
  const chosen = (/** @type {string} */ condition) => {
    if (condition === ANOTHER) {
      desk.typed[NEW] = "";
      desk.draw();
      desk.focusOn(".new-condition");
    } else {
      delete desk.typed[NEW];
      changeInTurn(desk, { condition });
    }
  };
  const named = (/** @type {string} */ name) => desk.change({ condition: name.toLowerCase().replace(/\s+/g, " ") });
  return [
    dropDown("Condition", options, isAdding ? ANOTHER : desk.view.condition, chosen),
    isAdding && boxToLeave(desk, NEW, "", named, { class: "new-condition", placeholder: "Its name, then Enter" }),
  ];
}

/** @param {Desk} desk */
function weight(desk) {
  const steps = desk.started?.steps ?? [];
  const shown = Number(desk.typed.slider ?? desk.view.weight);
  const slide = (/** @type {FieldEvent} */ event) => {
    const weight = steps[event.currentTarget.valueAsNumber];
    // A plan takes a moment, so it waits until the slider is let go.
    if (desk.view.tab === "plan" && event.type === "input") {
      desk.typed.slider = String(weight);
      desk.draw();
    } else {
      delete desk.typed.slider;
      if (weight !== desk.view.weight) desk.change({ weight });
    }
  };
  const value = steps.findLastIndex((step) => step <= shown);
  const slider = { type: "range", min: 0, max: steps.length - 1, value, onInput: slide, onChange: slide };
  const typed = (/** @type {string} */ text) => desk.change({ weight: Number(text) });
  return h(
    "label.weight",
    {},
    "Weight",
    h("input", { "aria-label": "Weight slider", ...slider }),
    boxToLeave(desk, "Weight", shown, typed, { type: "number", min: 0, step: "any" }),
  );
}

/** It is turned on at the plan, and is then shown on every tab, since it acts on them all. @param {Desk} desk */
function settledSwitch(desk) {
  const { avoid_settles: isOn, tab } = desk.view;
  if (!isOn && tab !== "plan") return null;
  const changed = (/** @type {boolean} */ on) => changeInTurn(desk, { avoid_settles: on });
  return tick("Pass over products that already hold an avoid", isOn, changed);
}

/** @param {Desk} desk */
function who(desk) {
  const { curator } = desk.view;
  if (desk.started?.signed_in) return h("span.who", {}, "You are ", h("b", {}, curator));
  const rename = (/** @type {string} */ name) => desk.turns.take(() => desk.rename(name));
  const box = boxToLeave(desk, "Your name", curator, rename, { class: "curator", pattern: ".*\\S.*" });
  return h("label.who", {}, "You are ", box);
}

/** @param {Desk} desk */
function planning(desk) {
  const typed = (/** @type {string} */ text) => desk.change({ budget: Number(text) });
  return h(
    ".controls.planning",
    {},
    h("label", {}, boxToLeave(desk, "Budget", desk.view.budget, typed, { type: "number", min: 0, step: 1 }), " steps"),
    tick("Family steps", desk.view.families, (families) => changeInTurn(desk, { families })),
    button("Plan again", () => changeInTurn(desk, { round: Date.now() })),
  );
}
