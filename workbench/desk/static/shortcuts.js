// What each key does.
import { addPart, correct, defer, everyCondition, giveVerdict, ignore, switchPlacing, take } from "./choices.js";

/** @param {Desk} desk @returns {Record<string, () => unknown>} by key, in lower case */
export function shortcuts(desk) {
  const { finder } = desk;

  /** @param {number} by */
  function upOrDown(by) {
    if (finder.hasFocus) return finder.step(by);
    desk.focus();
    return desk.step(by);
  }

  /** @param {number} by */
  function leftOrRight(by) {
    if (finder.hasFocus) return finder.stepAcross(by);
    return desk.turnPage(by);
  }

  return {
    1: () => takeSuggestion(desk, 1),
    2: () => takeSuggestion(desk, 2),
    3: () => takeSuggestion(desk, 3),
    4: () => takeSuggestion(desk, 4),
    5: () => takeSuggestion(desk, 5),
    arrowdown: () => upOrDown(1),
    arrowup: () => upOrDown(-1),
    arrowright: () => leftOrRight(1),
    arrowleft: () => leftOrRight(-1),
    "/": () => desk.focusOn(".search")?.select(),
    f: () => desk.ready().then(() => desk.focusOn(".find")?.select()),
    i: () => ignore(desk),
    d: () => defer(desk),
    s: () => addPart(desk, null),
    o: () => giveVerdict(desk, "ok"),
    l: () => giveVerdict(desk, "limit"),
    a: () => giveVerdict(desk, "avoid"),
    e: () => everyCondition(desk),
    c: () => correct(desk, {}),
    n: () => correct(desk, { incomplete: true }),
    t: () => switchPlacing(desk),
    v: () => desk.goFurther(),
    b: () => desk.back(),
    u: () => undoLatest(desk),
    x: () => tickSelected(desk),
    escape: () => cancel(desk),
    enter: () => enter(desk),
  };
}

/** @param {Desk} desk @param {number} place */
async function takeSuggestion(desk, place) {
  await desk.ready();
  if (desk.ticks.inPlay) return desk.stop("Find the ingredient for the ticked rows, with F.");
  const { detail } = desk;
  const suggestion = detail?.kind === "word" && detail.suggestions[place - 1];
  if (!suggestion) return desk.stop(`There is no suggestion ${place} here.`);
  await take(desk, suggestion);
}

/** @param {Desk} desk */
async function undoLatest(desk) {
  await desk.ready();
  if (desk.list.undo) await desk.drafts.undo(desk.list.undo.key);
  else desk.stop("Nothing to undo in this tab. History has every decision.");
}

/** @param {Desk} desk */
async function tickSelected(desk) {
  await desk.ready();
  const row = desk.selectedRow;
  if (row?.queue) desk.ticks.set([row], !desk.ticks.has(row));
}

/** @param {Desk} desk */
function cancel(desk) {
  const wasFinding = desk.finder.hasFocus;
  desk.focus();
  if (desk.memory.sought) desk.finder.seek("");
  if (desk.drafts.current) desk.drafts.close();
  else if (!wasFinding) desk.ticks.clear();
}

/** @param {Desk} desk */
function enter(desk) {
  if (desk.finder.hasFocus && desk.memory.sought.trim()) return desk.finder.step(1);
  // Leaving a box is what makes its value count.
  if (desk.focused?.matches("header input:not([type=checkbox], [type=range]), .why")) {
    desk.focus();
    return desk.ready();
  }
  if (desk.drafts.current) return desk.drafts.save();
  desk.refuse("Nothing is chosen, so nothing was saved.");
}
