// Spot checks: drawing labels, and confirming one with a single key.
import { button, h } from "./elements.js";

// The sizes on offer, each with the bound that it gives if no pick is wrong.
const SIZES = [[30, "10%"], [60, "5%"], [300, "1%"]];
// In milliseconds. A key that comes sooner after a label appears was pressed without reading it.
const GLANCE = 400;
const SOURCE = "Spot check of the label in the catalog";
/** When each desk last brought up a label after a confirmation. @type {WeakMap<Desk, number>} */
const shownAt = new WeakMap();

/** A new draw is offered once the last one has been read. @param {Desk} desk */
export function drawButtons(desk) {
  if (desk.list.total > 0 || desk.view.search) return null;
  return SIZES.map(([size, bound]) =>
    button(`Draw ${size}`, desk.inTurn(() => draw(desk, Number(size))), {
      title: `If none is wrong, this shows that at most ${bound} is wrong. A draw cannot be taken back.`,
    })
  );
}

/** @param {Desk} desk @param {number} size */
async function draw(desk, size) {
  /** @type {Answer<{message: string}>} */
  const answer = await desk.ask("draw", { size });
  await desk.look();
  desk.select(desk.list.rows[0]);
  desk.focus();
  if (answer.error) desk.stop(answer.error);
  else desk.say(answer.message);
}

/** The row of the draw whose product is in view. @param {Desk} desk */
function pickInView(desk) {
  const row = desk.selectedRow;
  if (desk.list.name !== "spot" || !row?.times || desk.detail?.tag !== row.tag) return null;
  return row;
}

/** @param {Desk} desk */
export function confirmation(desk) {
  const row = pickInView(desk);
  if (!row) return null;
  const yes = button("Yes, it is ok", desk.inTurn(() => confirmLabel(desk, performance.now())), { shortcut: "Y" });
  return h(".controls", {}, h("b", {}, `Is this label ok for ${row.condition}?`), yes);
}

/** @param {Desk} desk @param {number} time when the key was pressed */
export async function confirmLabel(desk, time) {
  await desk.ready();
  const [row, { detail }] = [pickInView(desk), desk];
  if (!row || detail?.kind !== "product") return desk.stop("Y confirms a label of a spot check. Choose one first.");
  if (time < (shownAt.get(desk) ?? 0) + GLANCE) return desk.stop("Read this label first, and then press Y.");
  const { tag: barcode, condition } = row;
  const asked = { action: "answer", answer: "ok", barcode, condition, fingerprint: detail.fingerprint, source: SOURCE };
  await desk.drafts.saveAtOnce(asked, `Is “${detail.name}” ok for ${condition}?`);
  shownAt.set(desk, performance.now());
}
