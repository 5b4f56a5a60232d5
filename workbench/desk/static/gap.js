// The selected word or ingredient: what can be done with it, and the labels behind it.
import {
  addPart,
  coverVariant,
  defer,
  giveMeaning,
  giveVerdict,
  ignore,
  makeFiller,
  ownDraft,
  setVerdict,
  subjectKind,
} from "./choices.js";
import { badge, button, counted, dotted, h, number, table, tick } from "./elements.js";
import { choice, finder } from "./finder.js";
import { link, logged } from "./review.js";

export const VERDICTS = ["ok", "limit", "avoid"];
const RELATIVES_CONDITIONS = 4;

/** @param {Desk} desk @param {Word | Ingredient} detail */
export function gap(desk, detail) {
  const why = desk.selectedRow?.why;
  const isBatch = desk.ticks.inPlay;
  return [
    batch(desk),
    isBatch && finder(desk, decisionButtons(desk)),
    h("h2", {}, detail.name, " ", h("span.id", {}, detail.tag)),
    why && h("p.wide.task", {}, why),
    detail.suspect.map((text) => h("p.warning", {}, text)),
    detail.decisions.length > 0 && h(".decided", {}, detail.decisions.map((each) => logged(desk, each))),
    !isBatch && (detail.kind === "word" ? word(desk, detail) : ingredient(desk, detail)),
  ];
}

/** @param {Desk} desk */
function batch(desk) {
  const { rows, hidden, inPlay } = desk.ticks;
  if (!inPlay && !hidden) return null;
  const clear = button("Clear", desk.inTurn(() => desk.ticks.clear()));
  return h(
    ".batch",
    {},
    h(".controls", {}, h("b", {}, `${counted(rows.length, "row")} ticked`), clear),
    rows.length > 0 && [
      h("div", {}, rows.map((row) => h("span.chip", {}, row.name))),
      h(".note", {}, "One decision goes to all of them, and one undo takes it back."),
    ],
    hidden > 0 && h(".warning", {}, `No decision goes to ${counted(hidden, "ticked row")} that the list now hides.`),
  );
}

/** @param {Desk} desk */
function decisionButtons(desk) {
  const deferring = button("Defer", desk.inTurn(() => defer(desk)), { shortcut: "D" });
  if (subjectKind(desk) === "ingredient") {
    const giving = (/** @type {string} */ verdict) =>
      button(verdict, desk.inTurn(() => giveVerdict(desk, verdict)), { shortcut: verdict[0].toUpperCase() });
    return [h("b", {}, "Verdict"), VERDICTS.map(giving), deferring];
  }
  const ignoring = desk.inTurn(() => ignore(desk));
  const splitting = button("Split", desk.inTurn(() => addPart(desk, null)), { shortcut: "S" });
  if (desk.memory.selected?.kind === "rule") return [button("Set it aside", ignoring, { shortcut: "I" }), splitting];
  const filling = button("Filler", desk.inTurn(() => makeFiller(desk)), {
    title: "It never changes a food, in any word",
  });
  return [button("Not an ingredient", ignoring, { shortcut: "I" }), filling, splitting, deferring];
}

/** A long shot has no number key, and is folded away. @param {Desk} desk @param {Word} detail */
function word(desk, detail) {
  const likely = detail.suggestions.filter((entry) => entry.likely);
  const longShots = detail.suggestions.filter((entry) => !entry.likely).map((entry) => choice(desk, entry));
  return [
    detail.reading && h("p.wide.reading", {}, detail.reading),
    variants(desk, detail.variants),
    finder(desk, decisionButtons(desk)),
    h(
      ".suggestions",
      { hidden: Boolean(desk.finder.found) },
      likely.map((entry, place) => choice(desk, entry, String(place + 1))),
      !likely.length && h("p", {}, "No ingredient is likely. Read the labels below, and find it with F."),
      longShots.length > 0 && h("details", {}, h("summary", {}, counted(longShots.length, "long shot")), longShots),
    ),
  ];
}

/** The unknown words that keep this one from being read. @param {Desk} desk @param {Evidence["blockers"]} blockers */
function blocking(desk, blockers) {
  const each = blockers.map(({ id, name, said }) =>
    h("div", {}, said, " ", id !== desk.memory.selected?.tag && link(desk, "gap", id, `Decide on “${name}”`))
  );
  return each.length > 0 && [h("h3", {}, "What stands in the way of reading it"), h(".blockers", {}, each)];
}

/** The other spellings that a decision on a word covers, unless they are unticked. @param {Desk} desk @param {Named[]} found */
export function variants(desk, found) {
  const boxes = found.map(({ id, name }) => {
    const changed = (/** @type {boolean} */ on) => desk.turns.take(() => coverVariant(desk, id, on));
    return tick(name, !desk.memory.leftOut.includes(id), changed, { title: id });
  });
  return boxes.length > 0 && h("p.wide.variants", {}, h("span.note", {}, "The decision also covers "), boxes);
}

/** @param {Desk} desk @param {Ingredient} detail */
function ingredient(desk, detail) {
  const drafted = ownDraft(desk)?.verdicts ?? {};
  const rows = detail.verdicts.map((each) => {
    const chosen = (/** @type {string} */ verdict) => setVerdict(desk, each.condition, verdict);
    const buttons = verdictButtons(desk, each.condition, drafted[each.condition]?.verdict, chosen);
    return [each.condition, badge(each.verdict), because(desk, each), buttons];
  });
  return [
    finder(desk, decisionButtons(desk)),
    rows.length > 0 && h(".verdicts", {}, table(["for", "verdict", "because", "give it"], rows)),
    !rows.length && h("p.note.wide", {}, detail.state),
    relatives(desk, detail),
  ];
}

/**
 * A second press takes the choice back.
 * @param {Desk} desk @param {string} condition @param {string | undefined} current @param {(verdict: string) => void} chosen
 */
export function verdictButtons(desk, condition, current, chosen) {
  const buttons = VERDICTS.map((verdict) =>
    button(verdict, desk.inTurn(() => chosen(verdict === current ? "" : verdict)), {
      "aria-label": `${verdict} for ${condition}`,
      "aria-pressed": String(verdict === current),
      "data-is": verdict,
    })
  );
  return h("span.segments", {}, buttons);
}

/** Where a verdict comes from. @param {Desk} desk @param {Why} why */
export function because(desk, why) {
  if (!why.origin) return null;
  const about = dotted(
    why.reason && `Reason: ${why.reason}`,
    why.portion && `Portion: ${why.portion}`,
    why.source && `Source: ${why.source}`,
  );
  return [
    why.origin,
    why.ancestor && [", on ", link(desk, "gap", why.ancestor.id, why.ancestor.name)],
    about && h(".note", {}, about),
  ];
}

/** @param {Desk} desk @param {Ingredient} detail */
function relatives(desk, detail) {
  if (!detail.relatives.length) return null;
  const conditions = desk.view.condition ? [desk.view.condition] : desk.list.conditions.slice(0, RELATIVES_CONDITIONS);
  const rows = [...Map.groupBy(detail.relatives, (row) => row.ingredient).values()].map((own) => {
    const [{ ingredient, name, relation }] = own;
    const verdicts = conditions.map((condition) => badge(own.find((row) => row.condition === condition)?.verdict));
    return [[link(desk, "gap", ingredient, name), h("span.note", {}, ` ${relation}`)], ...verdicts];
  });
  return h(".relatives", {}, table(["its relatives", ...conditions], rows));
}

/** @param {Desk} desk */
export function labels(desk) {
  const found = desk.evidence;
  if (!found) return null;
  if (found.error) return h("p.note", {}, found.error);
  return [
    found.warnings.map((text) => h("p.banner", {}, text)),
    h("h3", {}, found.products.length ? "The products behind it" : "No product lists it"),
    found.products.map((row) => label(desk, row)),
    blocking(desk, found.blockers),
    found.products.length > 0 && h(
      "details",
      { onToggle: () => desk.loadNeighbours() },
      h("summary", {}, "What is often beside it"),
      h("p.wide", {}, neighbours(found.beside)),
    ),
  ];
}

/** @param {Evidence["beside"]} beside */
function neighbours(beside) {
  if (!beside) return "Reading the catalog…";
  if (beside.error) return beside.error;
  if (!beside.neighbours.length) return "Nothing stands out.";
  return beside.neighbours.map((row) =>
    h("span.chip", { title: `On ${row.shared} of ${row.labels} labels` }, row.name)
  );
}

/** @param {Desk} desk @param {Evidence["products"][number]} row */
function label(desk, row) {
  const name = row.product_name ?? row.barcode;
  const word = desk.detail?.kind === "word" && { id: desk.detail.tag, name: desk.detail.name };
  const onlyHere = word && button(
    "Its meaning here…",
    desk.inTurn(() => {
      desk.visit("product", row.barcode, name);
      return giveMeaning(desk, word);
    }),
    { class: "link aside", title: "Say what the word means on this one product" },
  );
  const guess = { class: "guessed", title: "The likeliest phrase: the label does not print this tag" };
  return h(
    ".product",
    {},
    onlyHere,
    link(desk, "product", row.barcode, name),
    h("span.note", {}, " ", dotted(row.brands, row.barcode, `seed ${number(row.seed)}`, `live ${number(row.live)}`)),
    h(".label", {}, row.before, row.word && h("mark", row.guessed ? guess : {}, row.word), row.after),
  );
}
