// The draft in view: what it says, its last details, what it would do, and the confirmation of an easing.
import { everyCondition, keepBoth, switchPlacing, withVerdict } from "./choices.js";
import { button, counted, dropDown, h, textBox, tick } from "./elements.js";
import { variants, verdictButtons } from "./gap.js";
import { family } from "./members.js";
import { effects } from "./review.js";

const WITH_A_SOURCE = ["verdict", "answer", "traces", "product"];
const WITHOUT_A_NOTE = ["undo", "sheet"];

/** @param {Desk} desk */
export function draftForm(desk) {
  const { drafts } = desk;
  const { current: draft, effect } = drafts;
  if (!draft || !drafts.isShown) return null;
  const { action } = draft.asked;
  const source = textBox(
    "Source",
    draft.source ?? effect?.kept?.source ?? "",
    (source) => drafts.annotate({ source }),
    {
      class: "source grow",
      placeholder: action === "answer" ? "Source, such as the pack" : "Source",
    },
  );
  const note = textBox("Note", draft.note, (note) => drafts.annotate({ note }), { class: "grow" });
  const outcome = effect
    ? [
      desk.ticks.inPlay && variants(desk, effect.variants ?? []),
      h(".effects", { "aria-live": "polite" }, effects(desk, effect)),
      effect.families?.map((each) => family(desk, each)),
    ]
    : h("p.note", {}, "Working out what it does…");
  return h(
    drafts.asking ? ".draft.asking" : ".draft",
    { role: "group", "aria-label": "Draft decision" },
    h("p.what", {}, h("b", {}, draft.title ?? sentence(draft), withKinds(effect))),
    h(
      ".body",
      { tabIndex: 0 },
      fields(desk, draft.asked),
      h(".outcome", { "aria-busy": String(!drafts.upToDate) }, outcome),
    ),
    h(
      ".controls",
      {},
      buttons(desk, action),
      WITH_A_SOURCE.includes(action) && source,
      !WITHOUT_A_NOTE.includes(action) && note,
    ),
  );
}

/** One key can judge hundreds of ingredients, so the draft's first line says so. @param {Effect | null | undefined} effect */
function withKinds(effect) {
  const reached = effect?.families?.flatMap(({ members, verdict }) => members.filter((each) => each.after === verdict));
  const count = new Set(reached?.map((each) => each.id)).size;
  return count > 0 && ` That goes for ${counted(count, "kind")} of it too.`;
}

/** @param {Draft} draft */
function sentence({ subject, asked }) {
  const parts = asked.parts?.map((part) => `“${part.name}”`).join(" and ") || "…";
  const verdicts = Object.entries(asked.verdicts ?? {}).map(([name, { verdict }]) => `${verdict} for ${name || "…"}`);
  switch (asked.action) {
    case "alias":
      return `${subject} is another name for “${asked.name}”.`;
    case "add":
      return `${subject} is a new kind of “${asked.name}”.`;
    case "split":
      if (asked.traces) return `${subject} warns of traces of ${parts}.`;
      return `${subject} is split into ${parts}.`;
    case "ignore":
      return `${subject} is not an ingredient.`;
    case "filler":
      return `${subject} is filler: it never changes a food, so other words are read without it.`;
    case "aside":
      return `${subject} is no ingredient, so its rule is set aside.`;
    case "defer":
      return `${subject} is to wait.`;
    case "verdict": {
      const when = asked.whens?.find((each) => each.id === asked.when);
      const where = when ? `, on products that are marked “${when.name}”` : "";
      return `${subject} is ${verdicts.join(", ") || "…"}${where}.`;
    }
    case "answer":
      return `${subject} is ${asked.answer} for ${asked.condition}, whatever its tags say.`;
    case "product":
      return `${subject} is corrected, for every condition.`;
    case "traces":
      return `A trace is ${verdicts.join(", ")}.`;
  }
}

/** @param {Desk} desk @param {string} action */
function buttons(desk, action) {
  const { drafts } = desk;
  const save = (/** @type {MouseEvent} */ event) => {
    // A click is an answer however soon it comes. A key on the button is a key like any other.
    const byMouse = event.detail > 0;
    desk.turns.take(() => (byMouse || desk.admits("enter", event.timeStamp)) && drafts.save());
  };
  const switching = desk.inTurn(() => switchPlacing(desk));
  const disabled = drafts.upToDate && Boolean(drafts.effect?.error);
  return [
    button(saveLabel(desk, action), save, { shortcut: "Enter", class: "save", disabled }),
    button("Cancel", desk.inTurn(() => drafts.close()), { shortcut: "Esc" }),
    action === "alias" && button("A kind of it instead", switching, { shortcut: "T" }),
    action === "add" && button("The same instead", switching, { shortcut: "T" }),
  ];
}

/** @param {Desk} desk @param {string} action */
function saveLabel({ drafts }, action) {
  if (drafts.asking) return "Yes, it is safe";
  const { proposed = 0, applied = 0 } = drafts.effect ?? {};
  if (proposed && applied) return `Apply ${applied}, propose ${proposed}`;
  if (proposed) return "Propose";
  if (action === "sheet") return "Apply";
  return "Save";
}

/** @param {Desk} desk @param {Asked} asked */
function fields(desk, asked) {
  const amend = (/** @type {Partial<Asked>} */ changes) => desk.drafts.amend(changes);
  switch (asked.action) {
    case "defer":
      return h(
        "label",
        {},
        "Until ",
        textBox("Until", asked.until ?? "", (until) => amend({ until }), { type: "date" }),
      );
    case "alias":
    case "add":
      return [
        asked.replaced && h(
          ".controls",
          {},
          `This replaces “${asked.replaced.name}”.`,
          button("The word is both", desk.inTurn(() => keepBoth(desk))),
        ),
        tick("Keep it to ourselves, as for a misspelling", Boolean(asked.local), (local) => amend({ local })),
      ];
    case "split":
      return [
        removable("Parts", asked.parts ?? [], (parts) => amend({ parts })),
        tick("It is a warning: “may contain”", Boolean(asked.traces), (traces) => amend({ traces })),
        h("p.note", {}, "Add a part with its number, or find it with F."),
      ];
    case "product":
      return [
        removable("Also contains", asked.added ?? [], (added) => amend({ added })),
        removable("Does not contain", asked.removed ?? [], (removed) => amend({ removed })),
        tick("Its label is incomplete", Boolean(asked.incomplete), (incomplete) => amend({ incomplete })),
        h("p.note", {}, "Find a missing ingredient with F."),
      ];
    case "answer": {
      const conditions = [...new Set([...desk.list.conditions, asked.condition ?? ""])].map((name) => [name]);
      const answers = [["ok"], ["limit"], ["unknown"], ["avoid"]];
      const kept = desk.drafts.effect?.kept?.verdicts[asked.condition ?? ""];
      const remark = (/** @type {string} */ title, /** @type {"reason" | "portion"} */ field) =>
        textBox(`${title} for the app`, asked[field] ?? kept?.[field] ?? "", (text) => amend({ [field]: text }), {
          class: "grow",
          placeholder: title,
        });
      return h(
        ".controls",
        {},
        dropDown("The answer", answers, asked.answer ?? "", (answer) => amend({ answer })),
        "for",
        dropDown(
          "Condition of the answer",
          conditions,
          asked.condition ?? "",
          (condition) => amend({ condition, keyed: [condition] }),
        ),
        remark("Reason", "reason"),
        remark("Portion", "portion"),
      );
    }
    case "verdict":
      return asked.when ? whenFields(desk, asked) : verdictFields(desk, asked);
  }
}

/** @param {string} title @param {Named[]} list @param {(kept: Named[]) => void} changed */
function removable(title, list, changed) {
  const chips = list.map((each) =>
    button([each.name, " ×"], () => changed(list.filter((other) => other !== each)), {
      class: "chip",
      "aria-label": `Take away ${each.name}`,
    })
  );
  return chips.length > 0 && h("div", {}, h("span.note", {}, `${title} `), chips);
}

/** @param {Desk} desk @param {Asked} asked */
function verdictFields(desk, asked) {
  const verdicts = asked.verdicts ?? {};
  const conditions = [...new Set([...desk.list.conditions, desk.view.condition])].filter(Boolean);
  const scoped = (/** @type {boolean} */ on) => desk.drafts.amend({ scope: on ? "family" : "self", alone: [] });
  const every = button("For every condition", desk.inTurn(() => everyCondition(desk)), { shortcut: "E" });
  const known = desk.list.conditions;
  const [unknown] = Object.keys(verdicts).filter((name) => known.length > 0 && !known.includes(name));
  const insisted = (/** @type {boolean} */ newCondition) => desk.drafts.amend({ newCondition });
  const wasRefused = Boolean(asked.newCondition || desk.drafts.effect?.error);
  return [
    unknown && wasRefused && tick(`“${unknown}” is a new condition`, Boolean(asked.newCondition), insisted),
    conditions.length ? conditions.map((name) => verdictLine(desk, asked, name)) : firstCondition(desk, verdicts),
    h(".controls", {}, tick("and its kinds", asked.scope === "family", scoped), conditions.length > 1 && every),
  ];
}

/** @param {Desk} desk @param {Asked} asked */
function whenFields(desk, asked) {
  const choices = asked.whens?.map((each) => [each.id, each.name]) ?? [];
  const chosen = (/** @type {string} */ when) => desk.drafts.amend({ when });
  return [
    Object.keys(asked.ticks ?? {}).map((name) => verdictLine(desk, asked, name)),
    h(".controls", {}, "Only on products marked", dropDown("Claim or category", choices, asked.when ?? "", chosen)),
    h("p.note", {}, "Anyone can add a claim or a category to the catalog, so read the list of products below."),
  ];
}

/** @param {Desk} desk @param {Asked} asked @param {string} condition */
function verdictLine(desk, asked, condition) {
  const { verdicts = {}, ticks } = asked;
  const own = verdicts[condition];
  const chosen = (/** @type {string} */ verdict) => {
    const changed = withVerdict(asked, condition, verdict);
    desk.drafts.amend({ verdicts: changed, keyed: [condition], ticks: { ...ticks, [condition]: {} } });
  };
  const remark = (/** @type {string} */ title, /** @type {"reason" | "portion"} */ field) => {
    const typed = (/** @type {string} */ text) =>
      desk.drafts.amend({ verdicts: { ...verdicts, [condition]: { ...own, [field]: text } } });
    const kept = desk.drafts.effect?.kept?.verdicts[condition]?.[field];
    return textBox(`${title} for ${condition}`, own[field] ?? kept ?? "", typed, { class: "grow", placeholder: title });
  };
  return h(
    ".controls.verdict",
    { key: condition },
    h("span.condition", {}, condition),
    verdictButtons(desk, condition, own?.verdict, chosen),
    own && [remark("Reason", "reason"), remark("Portion", "portion")],
  );
}

/** With no rules at all, the first condition is named here. @param {Desk} desk @param {Record<string, DraftedVerdict>} verdicts */
function firstCondition(desk, verdicts) {
  const [[name, own]] = Object.entries(verdicts);
  const typed = (/** @type {string} */ text) => desk.drafts.amend({ verdicts: { [text]: own }, keyed: [text] });
  return h("label", {}, "for ", textBox("Condition of the verdict", name, typed, { placeholder: "Condition" }));
}
