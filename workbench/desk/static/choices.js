// What each choice makes a draft of: for the ticked rows, or else for what is selected.
import { aboutRows, TICKED } from "./drafts.js";

/** What the next choice is about. @param {Desk} desk @returns {Detail["kind"] | undefined} */
export function subjectKind(desk) {
  if (!desk.ticks.inPlay) return desk.detail?.kind;
  const [first] = desk.ticks.rows;
  return first.queue === "unscored" ? "ingredient" : "word";
}

/** The draft that the next choice would replace. @param {Desk} desk @returns {Asked | undefined} */
export function ownDraft(desk) {
  const { drafts, selected } = desk.memory;
  if (desk.ticks.inPlay) return drafts[TICKED]?.asked;
  return drafts[selected?.key ?? ""]?.asked;
}

/** The rows that the next choice is for. @param {Desk} desk @returns {Place[]} */
function chosenRows({ memory, ticks }) {
  if (ticks.inPlay) return ticks.rows;
  if (memory.selected) return [memory.selected];
  return [];
}

/** @param {Desk} desk @param {Asked} choice */
function draftOnRows(desk, choice) {
  const { detail, memory, ticks } = desk;
  if (ticks.inPlay) {
    const { subject, keys, tags, alone } = aboutRows(ticks.rows);
    const asked = { tags, alone, ...covering(desk), ...choice };
    desk.drafts.open(TICKED, { asked, subject, rows: keys, version: memory.tickedAt ?? desk.list.version });
  } else if (memory.selected && (detail?.kind === "word" || detail?.kind === "ingredient")) {
    const { key } = memory.selected;
    const tag = detail.kind === "ingredient" ? detail.ingredient : detail.tag;
    const asked = { tags: [tag], ...covering(desk), ...choice };
    desk.drafts.open(key, { asked, subject: `“${detail.name}”`, rows: [key], version: detail.version });
  }
}

/** @param {Desk} desk @param {Product} product @param {Asked} choice */
function draftOnProduct(desk, product, choice, subject = `“${product.name}”`) {
  const { selected, trail } = desk.memory;
  const key = selected?.key ?? "";
  const asked = { barcode: product.tag, fingerprint: product.fingerprint, ...choice };
  // Only the list of doubts is worked down. Elsewhere the product stays, to show its new answers.
  const rows = selected?.condition && !trail.length ? [key] : [];
  desk.drafts.open(key, { asked, subject, rows, version: product.version });
}

/** A decision on a word covers its other spellings. A rule's name has none. @param {Desk} desk */
function covering(desk) {
  const [row] = chosenRows(desk);
  return { withVariants: subjectKind(desk) === "word" && row.kind === "gap", leftOut: desk.memory.leftOut };
}

/** Whether a decision on a word covers this spelling too. @param {Desk} desk @param {string} variant @param {boolean} on */
export function coverVariant(desk, variant, on) {
  const leftOut = desk.memory.leftOut.filter((each) => each !== variant);
  if (!on) leftOut.push(variant);
  desk.memory.leftOut = leftOut;
  if (ownDraft(desk)) desk.drafts.amend({ leftOut });
  else desk.draw();
}

/** Says why not, unless a word is what is chosen. @param {Desk} desk */
async function isOnWords(desk) {
  await desk.ready();
  const kind = subjectKind(desk);
  if (kind === "ingredient") desk.stop("This is an ingredient: give it a verdict.");
  else if (kind !== "word") desk.stop("Choose a word first.");
  return kind === "word";
}

/** A suggestion, as it is offered. While a word is being split, it is one more part. @param {Desk} desk @param {Entry} entry */
export async function take(desk, entry) {
  if (entry.action === "split") {
    if (await isOnWords(desk)) draftOnRows(desk, { action: "split", parts: entry.parts, traces: entry.traces });
  } else if (!entry.id) await ignore(desk);
  else if (ownDraft(desk)?.action === "split") await addPart(desk, entry);
  else if (entry.action === "add") await place(desk, entry, "add");
  else await place(desk, entry, "alias");
}

/** @param {Desk} desk @param {Entry} entry @param {"alias" | "add"} action */
export async function place(desk, { id, name }, action) {
  if (!(await isOnWords(desk))) return;
  // A rule list's own way of naming things is seldom wanted by Open Food Facts.
  const local = desk.memory.selected?.kind === "rule";
  const [replaced] = including([], ownDraft(desk)).filter((each) => each.id !== id);
  draftOnRows(desk, { action, id, name, local, replaced });
}

/** The word is both what was chosen first and what then took its place. @param {Desk} desk */
export function keepBoth(desk) {
  const { replaced, ...chosen } = desk.drafts.current?.asked ?? {};
  const parts = including(including([], replaced), chosen);
  desk.drafts.amend({ action: "split", parts, id: undefined, replaced: undefined });
}

/** Between "the same as" and "a kind of". @param {Desk} desk */
export function switchPlacing(desk) {
  const action = desk.drafts.current?.asked.action;
  if (action === "alias") desk.drafts.amend({ action: "add" });
  else if (action === "add") desk.drafts.amend({ action: "alias" });
}

/** Splits the word. What was chosen for it so far is its first part. @param {Desk} desk @param {Entry | null} entry */
export async function addPart(desk, entry) {
  if (!(await isOnWords(desk))) return;
  const earlier = ownDraft(desk);
  const chosenSoFar = including(earlier?.parts ?? [], earlier);
  const parts = including(chosenSoFar, entry);
  draftOnRows(desk, { action: "split", parts, traces: earlier?.traces });
  desk.finder.seek("");
}

/** @param {Named[]} list @param {{id?: string, name?: string} | null | undefined} entry */
function including(list, entry) {
  if (!entry?.id || list.some((each) => each.id === entry.id)) return list;
  return [...list, { id: entry.id, name: entry.name ?? entry.id }];
}

/** A rule's name that is no ingredient sets the rule aside, and leaves the word on labels as it is. @param {Desk} desk */
export async function ignore(desk) {
  if (!(await isOnWords(desk))) return;
  if (desk.memory.selected?.kind === "rule") draftOnRows(desk, { action: "aside" });
  else draftOnRows(desk, { action: "ignore" });
}

/** @param {Desk} desk */
export async function makeFiller(desk) {
  if (await isOnWords(desk)) draftOnRows(desk, { action: "filler" });
}

/** @param {Desk} desk */
export async function defer(desk) {
  await desk.ready();
  const kind = subjectKind(desk);
  const isGap = desk.memory.selected?.kind === "gap" && (kind === "word" || kind === "ingredient");
  if (isGap) draftOnRows(desk, { action: "defer", until: desk.started?.until });
  else desk.stop("Choose a word or an ingredient first.");
}

/** On a product it is the product's answer. @param {Desk} desk @param {string} verdict */
export async function giveVerdict(desk, verdict) {
  await desk.ready();
  const kind = subjectKind(desk);
  if (kind === "product") return giveAnswer(desk, verdict);
  if (kind === "word") return desk.stop("A word needs a name before it can have a verdict.");
  if (kind !== "ingredient") return desk.stop("Choose an ingredient or a product first.");
  const earlier = ownDraft(desk);
  const keyed = earlier?.keyed ?? [usualCondition(desk)];
  const verdicts = { ...earlier?.verdicts };
  if (!earlier?.keyed) {
    // What is left was drafted under another condition. It stays only if something was written for it.
    for (const [name, own] of Object.entries(verdicts)) if (!own.reason && !own.portion) delete verdicts[name];
  }
  for (const name of keyed) verdicts[name] = { ...verdicts[name], verdict };
  draftVerdicts(desk, verdicts, keyed);
}

/** One condition's verdict, beside those that are drafted already. @param {Desk} desk @param {string} condition @param {string} verdict "" for none */
export function setVerdict(desk, condition, verdict) {
  draftVerdicts(desk, withVerdict(ownDraft(desk), condition, verdict), [condition]);
}

/** @param {Asked | undefined} asked @param {string} condition @param {string} verdict "" for none */
export function withVerdict(asked, condition, verdict) {
  const verdicts = { ...asked?.verdicts };
  if (verdict) verdicts[condition] = { ...verdicts[condition], verdict };
  else delete verdicts[condition];
  return verdicts;
}

/** The drafted verdict, for every other condition too. @param {Desk} desk */
export function everyCondition(desk) {
  const drafted = ownDraft(desk);
  const [first] = Object.values(drafted?.verdicts ?? {});
  if (!first || drafted?.action !== "verdict") return desk.stop("Choose a verdict first.");
  const others = desk.list.conditions.map((name) => [name, { verdict: first.verdict }]);
  const verdicts = { ...Object.fromEntries(others), ...drafted.verdicts };
  draftVerdicts(desk, verdicts, Object.keys(verdicts));
}

/** @param {Desk} desk @param {Record<string, DraftedVerdict>} verdicts @param {string[]} keyed */
function draftVerdicts(desk, verdicts, keyed) {
  const earlier = ownDraft(desk);
  // A kind that was ticked for one verdict is not thereby ticked for another.
  const ticks = Object.entries(earlier?.ticks ?? {})
    .filter(([name]) => earlier?.verdicts?.[name]?.verdict === verdicts[name]?.verdict);
  const scope = earlier?.scope ?? usualScope(desk, keyed);
  const choice = { action: "verdict", verdicts, keyed, scope, ticks: Object.fromEntries(ticks) };
  if (earlier?.verdicts) draftOnRows(desk, { ...choice, alone: earlier.alone, newCondition: earlier.newCondition });
  else draftOnRows(desk, choice);
}

/** That of the verdict that is replaced, or else that of the plan's step. @param {Desk} desk @param {string[]} conditions */
function usualScope(desk, conditions) {
  const { detail, ticks } = desk;
  const standing = detail?.kind === "ingredient" && !ticks.inPlay ? detail.verdicts : [];
  const replaced = standing.find((each) => conditions.includes(each.condition) && each.verdict && !each.ancestor);
  if (replaced?.scope) return replaced.scope;
  return chosenRows(desk).every((row) => row.scope === "self") ? "self" : "family";
}

/** That of the view or of the row; otherwise the first for which something is still to decide. @param {Desk} desk */
function usualCondition(desk) {
  const { detail, list, view } = desk;
  const [row] = chosenRows(desk);
  const chosen = view.condition || row?.condition || desk.list.rows.find((each) => each.key === row?.key)?.lacking?.[0];
  if (chosen) return chosen;
  let open;
  if (detail?.kind === "ingredient") open = detail.verdicts.find((each) => !each.verdict);
  if (detail?.kind === "product") [open] = detail.doubts;
  return open?.condition ?? list.conditions[0] ?? "";
}

/** @param {Desk} desk @param {string} answer */
export function giveAnswer(desk, answer) {
  const { detail } = desk;
  if (detail?.kind !== "product" || !detail.decidable) return desk.stop("Choose a product that the app serves.");
  const condition = ownDraft(desk)?.keyed?.[0] ?? usualCondition(desk);
  draftOnProduct(desk, detail, { action: "answer", answer, condition, keyed: [condition] });
  if (!desk.drafts.current?.source) desk.focusOn(".draft .source");
}

/** An ok for every product that has one of this product's claims or categories. @param {Desk} desk @param {string} condition @param {LikeProducts} like */
export function allowWhen(desk, condition, { when, choices, ruled, ticks }) {
  const { detail } = desk;
  if (detail?.kind !== "product") return;
  const choice = {
    action: "verdict",
    tags: ruled.map((each) => each.id),
    verdicts: { [condition]: { verdict: "ok" } },
    scope: "family",
    ticks: { [condition]: ticks },
    when,
    whens: choices,
  };
  draftOnProduct(desk, detail, choice, ruled.map((each) => `“${each.name}”`).join(" and "));
}

/**
 * A correction starts from the one that stands. Opened with no change, it adds what is doubted.
 * @param {Desk} desk @param {{add?: Entry, remove?: Named, incomplete?: boolean}} change
 */
export async function correct(desk, { add, remove, incomplete }) {
  await desk.ready();
  const { detail } = desk;
  if (detail?.kind !== "product" || !detail.decidable) return desk.stop("Choose a product that the app serves.");
  const drafted = ownDraft(desk);
  const earlier = drafted?.action === "product" ? drafted : detail.correction;
  const began = drafted?.began ?? detail.correction;
  let added = including(earlier.added ?? [], add);
  if (!add && !remove && !incomplete) {
    const condition = desk.memory.selected?.condition;
    const doubts = detail.doubts.filter((doubt) => !condition || doubt.condition === condition);
    for (const doubt of doubts) added = including(added, doubt.missing);
  }
  const removed = including(earlier.removed ?? [], remove);
  const correction = { added, removed, incomplete: incomplete ?? earlier.incomplete };
  draftOnProduct(desk, detail, { action: "product", began, ...correction });
  desk.finder.seek("");
}

/** The word goes from this one product, and what is found next takes its place. @param {Desk} desk @param {Named} word */
export async function giveMeaning(desk, word) {
  await correct(desk, { remove: word });
  desk.focusOn(".find");
}

/** Beside those that are drafted already. @param {Desk} desk @param {string} condition @param {string} verdict "" for none */
export function giveTraceVerdict(desk, condition, verdict) {
  const asked = { action: "traces", verdicts: withVerdict(ownDraft(desk), condition, verdict) };
  if (!Object.keys(asked.verdicts).length) return desk.drafts.close();
  const version = desk.detail?.version ?? desk.list.version;
  desk.drafts.open(desk.memory.selected?.key ?? "", { asked, subject: "", rows: [], version });
}
