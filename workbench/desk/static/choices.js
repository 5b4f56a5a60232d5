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
    const asked = { tags, alone, condition: ticks.rows[0].condition, ...choice };
    desk.drafts.open(TICKED, { asked, subject, rows: keys, version: memory.tickedAt ?? desk.list.version });
  } else if (memory.selected && (detail?.kind === "word" || detail?.kind === "ingredient")) {
    const { key, condition } = memory.selected;
    const tag = detail.kind === "ingredient" ? detail.ingredient : detail.tag;
    const asked = { tags: [tag], variants: coveredVariants(desk), condition, ...choice };
    desk.drafts.open(key, { asked, subject: `“${detail.name}”`, rows: [key], version: detail.version });
  }
}

/** @param {Desk} desk @param {Product} product @param {Asked} choice */
function draftOnProduct(desk, product, choice) {
  const { selected, trail } = desk.memory;
  const key = selected?.key ?? "";
  const asked = { barcode: product.tag, fingerprint: product.fingerprint, ...choice };
  // Only the list of doubts is worked down. Elsewhere the product stays, to show its new answers.
  const rows = selected?.condition && !trail.length ? [key] : [];
  desk.drafts.open(key, { asked, subject: `“${product.name}”`, rows, version: product.version });
}

/** @param {Desk} desk */
function coveredVariants({ detail, memory }) {
  if (detail?.kind !== "word") return [];
  return detail.variants.filter((tag) => !memory.leftOut[detail.tag]?.includes(tag));
}

/** Whether a decision on the selected word covers this spelling too. @param {Desk} desk @param {string} variant @param {boolean} on */
export function coverVariant(desk, variant, on) {
  const word = desk.detail?.tag ?? "";
  const leftOut = new Set(desk.memory.leftOut[word]);
  if (on) leftOut.delete(variant);
  else leftOut.add(variant);
  desk.memory.leftOut[word] = [...leftOut];
  if (ownDraft(desk)) desk.drafts.amend({ variants: coveredVariants(desk) });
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
  const earlier = ownDraft(desk)?.verdicts ?? {};
  const conditions = Object.keys(earlier);
  if (!conditions.length) conditions.push(usualCondition(desk));
  draftVerdicts(desk, Object.fromEntries(conditions.map((name) => [name, { ...earlier[name], verdict }])));
}

/** One condition's verdict, beside those that are drafted already. @param {Desk} desk @param {string} condition @param {string} verdict "" for none */
export function setVerdict(desk, condition, verdict) {
  const verdicts = { ...ownDraft(desk)?.verdicts };
  if (verdict) verdicts[condition] = { ...verdicts[condition], verdict };
  else delete verdicts[condition];
  draftVerdicts(desk, verdicts);
}

/** The drafted verdict, for every other condition too. @param {Desk} desk */
export function everyCondition(desk) {
  const verdicts = ownDraft(desk)?.verdicts ?? {};
  const [first] = Object.values(verdicts);
  if (!first) return desk.stop("Choose a verdict first.");
  const others = desk.list.conditions.map((name) => [name, { verdict: first.verdict }]);
  draftVerdicts(desk, { ...Object.fromEntries(others), ...verdicts });
}

/** @param {Desk} desk @param {Record<string, DraftedVerdict>} verdicts */
function draftVerdicts(desk, verdicts) {
  const earlier = ownDraft(desk);
  // A kind that was ticked for one verdict is not thereby ticked for another.
  const ticks = Object.entries(earlier?.ticks ?? {})
    .filter(([name]) => earlier?.verdicts?.[name]?.verdict === verdicts[name]?.verdict);
  const usualScope = chosenRows(desk).every((row) => row.scope === "self") ? "self" : "family";
  const choice = { action: "verdict", verdicts, scope: earlier?.scope ?? usualScope, ticks: Object.fromEntries(ticks) };
  if (earlier?.verdicts) draftOnRows(desk, { ...choice, alone: earlier.alone });
  else draftOnRows(desk, choice);
}

/** That of the row or of the view; otherwise the first for which something is still to decide. @param {Desk} desk */
function usualCondition(desk) {
  const { detail, list, view } = desk;
  const [row] = chosenRows(desk);
  const chosen = row?.condition || view.condition;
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
  const condition = ownDraft(desk)?.condition ?? usualCondition(desk);
  draftOnProduct(desk, detail, { action: "answer", answer, condition });
  if (!desk.drafts.current?.source) desk.focusOn(".draft .source");
}

/**
 * A correction replaces the one that stands, so it starts from that. Opened with no change, it adds what is doubted.
 * @param {Desk} desk @param {{add?: Entry, remove?: string, incomplete?: boolean}} change
 */
export async function correct(desk, { add, remove, incomplete }) {
  await desk.ready();
  const { detail } = desk;
  if (detail?.kind !== "product" || !detail.decidable) return desk.stop("Choose a product that the app serves.");
  const drafted = ownDraft(desk);
  const earlier = drafted?.action === "product" ? drafted : detail.correction;
  let added = including(earlier.added ?? [], add);
  if (!add && !remove && !incomplete) {
    const condition = desk.memory.selected?.condition;
    const doubts = detail.doubts.filter((doubt) => !condition || doubt.condition === condition);
    for (const doubt of doubts) added = including(added, doubt.missing);
  }
  const removed = new Set(earlier.removed);
  if (remove) removed.add(remove);
  const correction = { added, removed: [...removed], incomplete: incomplete ?? earlier.incomplete };
  draftOnProduct(desk, detail, { action: "product", ...correction });
  desk.finder.seek("");
}

/** The word goes from this one product, and what is found next takes its place. @param {Desk} desk @param {string} word */
export async function giveMeaning(desk, word) {
  await correct(desk, { remove: word });
  desk.focusOn(".find");
}

/** @param {Desk} desk @param {string} condition @param {string} verdict */
export function giveTraceVerdict(desk, condition, verdict) {
  const asked = { action: "traces", condition, verdict };
  const version = desk.detail?.version ?? desk.list.version;
  desk.drafts.open(desk.memory.selected?.key ?? "", { asked, subject: "", rows: [], version });
}
