// What each key does.
import { addPart, correct, defer, everyCondition, giveVerdict, ignore, switchPlacing } from "./choices.js";
import { confirmLabel } from "./spot.js";

/** @param {Desk} desk @returns {Record<string, Shortcut>} by key, in lower case */
export function shortcuts(desk) {
  const { digits, finder } = desk;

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

  /** @type {Record<string, Shortcut>} */
  const keys = {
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
    y: (time) => confirmLabel(desk, time),
    t: () => switchPlacing(desk),
    v: () => desk.goFurther(),
    b: () => desk.back(),
    u: () => undoLatest(desk),
    x: () => tickSelected(desk),
    escape: () => cancel(desk),
    enter: () => enter(desk),
  };
  // Any other key ends a run of digits.
  for (const [key, act] of Object.entries(keys)) {
    keys[key] = (time) => {
      if (digits.waiting && key === "enter") return digits.open();
      const dropsDigits = digits.waiting;
      digits.clear();
      if (dropsDigits) desk.say("");
      if (!(dropsDigits && key === "escape")) return act(time);
    };
  }
  for (const digit of "0123456789") keys[digit] = (time) => digits.press(digit, time);
  keys.backspace = () => digits.erase();
  return keys;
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
  if (desk.finder.hasFocus && desk.memory.sought.trim()) return desk.finder.enter();
  // Leaving a box is what makes its value count.
  if (desk.focused?.matches("header input:not([type=range]), .pager input, .why")) {
    desk.focus();
    return desk.ready();
  }
  if (desk.drafts.current) return desk.drafts.save();
  desk.refuse("Nothing is chosen, so nothing was saved.");
}
