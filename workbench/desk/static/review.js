// Decisions that are in the log: who made each and why, what a proposal would do, and the sides of a conflict.
import { badge, button, counted, dotted, h, number, table, textBox } from "./elements.js";

/** @param {Desk} desk @param {Kind} kind @param {string} tag @param {string} name */
export function link(desk, kind, tag, name) {
  return button(name, desk.inTurn(() => desk.visit(kind, tag, name)), { class: "link" });
}

/** @param {Desk} desk @param {Logged} line @param {Child} more buttons beside the undo */
export function logged(desk, line, more = null) {
  const why = dotted(line.note, line.source && `Source: ${line.source}`);
  const undo = line.undo && button(line.undo, desk.inTurn(() => desk.drafts.undo(line.id)));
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
      line.since.map((text) => h(".since", {}, text)),
    ),
    more,
    undo,
  );
}

/** What a decision would do. @param {Desk} desk @param {Answer<Effect>} effect */
export function effects(desk, effect) {
  if (effect.error) return h("p.banner.lines", {}, effect.error);
  const eases = effect.eases.map((each) => [
    [each.name, each.reason && h(".note", {}, each.reason)],
    each.condition,
    [badge(each.before), " → ", badge(each.after)],
    each.lookups !== null && number(each.lookups),
  ]);
  const products = effect.products.map((each) => [
    link(desk, "product", each.barcode, each.name),
    each.condition,
    [badge(each.before), " → ", badge(each.after)],
    number(each.lookups),
  ]);
  const kind = effect.has_a_when ? "product" : "looked-up product";
  const lines = effect.lines.map((line) => h("li", {}, line.said, " ", line.proposed && badge("proposed")));
  const ofIngredients = eases.length > 0 && [
    table(["looks safer", "for", "change", "lookups"], eases, ["lookups"]),
    andMore(effect.easings - eases.length),
  ];
  const ofProducts = products.length > 0 && [
    h("h3", {}, `${counted(effect.eased_products, kind)} would look safer`),
    table(["product", "for", "its answer", "lookups"], products, ["lookups"]),
    andMore(effect.eased_answers - products.length),
  ];
  return [
    effect.has_a_when && ofProducts,
    effect.warnings.map((text) => h("p.banner", {}, text)),
    h("p", {}, effect.effects.join(" ")),
    ofIngredients,
    !effect.has_a_when && ofProducts,
    lines.length > 1 && [h("ul", {}, lines), andMore(effect.count - lines.length)],
  ];
}

/** @param {number} count */
function andMore(count) {
  return count > 0 && h("p.note", {}, `And ${number(count)} more.`);
}

/** @param {Desk} desk @param {Decision} detail */
export function decision(desk, { name, decisions, batch }) {
  const whole = batch &&
    button(`Take back its whole batch of ${batch.size}`, desk.inTurn(() => desk.drafts.undo(batch.key)));
  return [h("h2", {}, name), decisions.map((line) => logged(desk, line)), whole];
}

/** @param {Desk} desk @param {Proposal} detail */
export function proposal(desk, detail) {
  const typing = (/** @type {string} */ text) => {
    desk.memory.reviews[detail.tag] = text;
    desk.draw();
  };
  const why = textBox("Why", desk.memory.reviews[detail.tag] ?? "", typing, {
    class: "why grow",
    placeholder: "Why, for the log",
  });
  const judging = (/** @type {string} */ action, /** @type {string} */ title) =>
    desk.inTurn(() => desk.drafts.saveAtOnce({ action, key: detail.tag }, title, desk.memory.reviews[detail.tag]));
  const isBarred = Boolean(detail.barred);
  const approve = button("Approve", judging("approve", "Approve this?"), {
    class: "save",
    disabled: isBarred || Boolean(detail.effect.error),
  });
  return [
    h("h2", {}, detail.name),
    h(".controls", {}, approve, button("Reject", judging("reject", "Reject this?"), { disabled: isBarred }), why),
    isBarred && h("p.note", {}, detail.barred),
    detail.decisions.map((line) => logged(desk, line)),
    andMore(detail.unlisted),
    detail.barcode && h("p", {}, link(desk, "product", detail.barcode, "Read the product's label")),
    h("h3", {}, "If it is approved"),
    effects(desk, detail.effect),
  ];
}

/** @param {Desk} desk @param {Conflict} detail */
export function conflict(desk, { name, about, decisions, rule }) {
  const keeping = (/** @type {Asked} */ asked, /** @type {string} */ title) =>
    button("Keep this", desk.inTurn(() => desk.drafts.saveAtOnce(asked, title)));
  return [
    h("h2", {}, name),
    h("p", {}, about),
    decisions.map((line) => logged(desk, line, keeping({ action: "again", key: line.id }, `Keep this: ${line.said}.`))),
    rule && h(
      ".choice",
      {},
      h(".grow", {}, h("b", {}, "The rules now say: "), rule.said),
      keeping(rule.asked, "Follow the rule."),
    ),
  ];
}
