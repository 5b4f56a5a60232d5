// The top of the desk: what the app can answer, the tabs, and the controls of the view.
import { button, dropDown, h, number, textBox } from "./elements.js";
import { errand, upload } from "./errands.js";

// No condition can have this name.
const ANOTHER = "\n";

/** @param {Desk} desk */
export function top(desk) {
  const { view, list } = desk;
  const search = textBox("Search the list", view.search, (search) => desk.change({ search }), {
    type: "search",
    class: "search",
    placeholder: "A name or a barcode  /",
  });
  const traces = button("Traces", desk.inTurn(() => desk.visit("traces", " traces", "Traces")), {
    title: "What “may contain” means for each condition",
  });
  return h(
    "header",
    {},
    h(".title", {}, answers(desk), actions(desk)),
    list.banners.map((text) => h("p.banner", { role: "alert" }, text)),
    list.news.map((text) => h("p.news", {}, text)),
    h(
      ".toolbar",
      {},
      h(".tabs", { role: "tablist" }, list.tabs.map((each) => tab(desk, each))),
      h(".controls", {}, search, conditions(desk), traces, weight(desk)),
    ),
  );
}

/** @param {Desk} desk @param {Partial<View>} changes */
export function changeInTurn(desk, changes) {
  desk.turns.take(() => desk.change(changes));
}

/**
 * A box whose value counts once it is left.
 * @param {Desk} desk @param {string} label @param {string | number} value @param {(text: string) => void} commit
 */
export function boxToLeave(desk, label, value, commit, properties = {}) {
  const onChange = (/** @type {FieldEvent} */ { currentTarget: box }) => {
    const [text, problem] = [box.value.trim(), box.validationMessage];
    delete desk.typed[label];
    if (problem) desk.warn(`${label} stays as it was. ${problem}`);
    else commit(text);
  };
  const typing = (/** @type {string} */ text) => (desk.typed[label] = text);
  return textBox(label, desk.typed[label] ?? String(value), typing, { required: true, onChange, ...properties });
}

/** One bar for each condition. Its name chooses the condition, and a second click lets it go. @param {Desk} desk */
function answers(desk) {
  const { headline, bars } = desk.summary;
  const legend = bars[0]?.parts.map(({ answer }) => h("span", {}, h("i.swatch", { "data-answer": answer }), answer));
  const lines = bars.map(({ condition, answered, parts }) => {
    const isChosen = condition === desk.view.condition;
    const choose = () => changeInTurn(desk, { condition: isChosen ? "" : condition });
    const inWords = parts.map((part) => `${part.percent} ${part.answer}`).join(", ");
    const stretches = parts.map((part) => h("i", { "data-answer": part.answer, style: `width:${part.share * 100}%` }));
    return [
      button(condition, choose, { class: "link", "aria-pressed": String(isChosen) }),
      h(".stack", { role: "img", "aria-label": inWords, title: inWords }, stretches),
      h("span.answered", {}, h("b", {}, answered), " answered"),
    ];
  });
  return h(".summary", {}, h(".legend", {}, h("h1.headline", {}, headline), legend), h(".bars", {}, lines));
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
    who(desk),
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

/** It counts the rows of its first list. @param {Desk} desk @param {Tab} tab */
function tab(desk, { title, lists }) {
  const [[first]] = lists;
  const count = desk.summary.counts[first];
  const label = [title, count > 0 && h("span.note", {}, ` ${number(count)}`)];
  const isOpen = lists.some(([name]) => name === desk.view.list);
  const choose = () => changeInTurn(desk, { list: first, search: "" });
  return button(label, choose, { role: "tab", "aria-selected": String(isOpen) });
}

/** @param {Desk} desk */
function conditions(desk) {
  const NEW = "New condition";
  const isAdding = NEW in desk.typed;
  const names = [...new Set([...desk.list.conditions, desk.view.condition])].filter(Boolean);
  const options = [["", "Every condition"], ...names.map((name) => [name]), [ANOTHER, "Add a condition…"]];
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
    if (desk.view.list === "plan" && event.type === "input") {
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

/** @param {Desk} desk */
function who(desk) {
  const { curator } = desk.view;
  if (desk.started?.signed_in) return h("span.who", {}, "You are ", h("b", {}, curator));
  const rename = (/** @type {string} */ name) => desk.turns.take(() => desk.rename(name));
  const box = boxToLeave(desk, "Your name", curator, rename, { class: "curator", pattern: ".*\\S.*" });
  return h("label.who", {}, "You are ", box);
}
