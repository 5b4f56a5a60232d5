// Decisions that are in the log: who made each and why, what a proposal would do, and the sides of a conflict.
import { badge, button, h, input, table } from "./elements.js";

/** @param {import("./desk.js").Desk} desk @param {Logged} line @param {Child} more */
export function logged(desk, line, more = null) {
  const why = [line.note, line.source && `Source: ${line.source}`].filter(Boolean).join(" · ");
  const ended = ["undone", "rejected"].includes(line.status);
  return h(
    ".choice",
    { "data-id": line.id },
    h(
      ".grow",
      {},
      h("b", {}, line.said),
      " ",
      badge(line.status),
      h(".note", {}, `${line.who}, ${line.date}`),
      why && h("div", {}, why),
    ),
    more ??
      (!ended &&
        button(line.status === "proposed" ? "Withdraw" : "Take back", () => desk.turns.take(() => desk.undo(line.id)))),
  );
}

/** What a decision would do. @param {import("./desk.js").Desk} desk @param {Effect} effect */
export function effects(desk, effect) {
  if (effect.error) return h("p.banner.lines", {}, effect.error);
  const eases = effect.eases.map((each) => [
    [each.name, each.reason && h(".note", {}, each.reason)],
    each.condition,
    [badge(each.before), " → ", badge(each.ignored ? "ignored" : each.after)],
    each.lookups.toLocaleString("en-US"),
  ]);
  const products = effect.products.map((each) => [
    button(each.barcode, () => desk.turns.take(() => desk.select(each.barcode, "product")), "", "link"),
    each.condition,
    [badge(each.before), " → ", badge(each.after)],
    each.lookups.toLocaleString("en-US"),
  ]);
  const rest = (/** @type {number} */ all, /** @type {unknown[]} */ shown) =>
    shown.length > 0 && all > shown.length && h("p.note", {}, `And ${all - shown.length} more.`);
  return [
    effect.warnings.map((text) => h("p.banner", {}, text)),
    h("p", {}, effect.effects.join(" ")),
    eases.length > 0 && [table(["looks safer", "for", "change", "lookups "], eases), rest(effect.easings, eases)],
    products.length > 0 && table(["product", "for", "its answer", "lookups "], products),
    effect.lines.length > 1 &&
    [h("ul", {}, effect.lines.map((line) => h("li", {}, line))), rest(effect.count, effect.lines)],
  ];
}

/** @param {import("./desk.js").Desk} desk @param {Detail} detail */
export function decision(desk, detail) {
  const saving = (/** @type {Asked} */ asked, /** @type {string} */ title) => () =>
    desk.turns.take(() => desk.saveAtOnce(asked, title));
  const heading = h("h2", {}, detail.name);
  if (detail.kind === "conflict") {
    const { rule } = detail;
    const sides = detail.decisions.map((line) =>
      logged(desk, line, button("Keep this", saving({ action: "again", key: line.id }, `Keep ${line.said}.`)))
    );
    const follow = rule &&
      button("Keep this", saving({ ...rule, action: "verdict", tags: [detail.subject] }, "Follow the rule."));
    return [
      heading,
      sides.length > 0 &&
      h("p", {}, "Neither was made in sight of the other. Until one is kept, the cautious side holds."),
      sides,
      rule && h(".choice", {}, h(".grow", {}, h("b", {}, "The rules now say: "), rule.said), follow),
    ];
  }
  if (detail.kind === "decision") {
    const [first] = detail.decisions;
    const whole = first?.batch &&
      button(`Take back its whole batch of ${first.size}`, () => desk.turns.take(() => desk.undo(first.batch)));
    return [heading, detail.decisions.map((line) => logged(desk, line)), whole];
  }
  const note = input("Why", { placeholder: "Why, for the log" }, "grow");
  const judge = (/** @type {string} */ label, /** @type {string} */ action) => {
    const element = button(
      label,
      () => saving({ action, key: detail.tag, note: note.value }, `${label} this?`)(),
      "",
      action === "approve" ? "save" : "",
    );
    return Object.assign(element, {
      disabled: Boolean(detail.barred || (action === "approve" && detail.effect.error)),
    });
  };
  return [
    heading,
    h(".controls", {}, judge("Approve", "approve"), judge("Reject", "reject"), note),
    detail.barred && h("p.note", {}, detail.barred),
    detail.decisions.map((line) => logged(desk, line)),
    h("h3", {}, "If it is approved"),
    effects(desk, detail.effect),
  ];
}
