// The whole page, from the desk's state.
import { draftForm } from "./draft_form.js";
import { button, counted, h } from "./elements.js";
import { finder } from "./finder.js";
import { gap, labels } from "./gap.js";
import { filters, pager, rowList } from "./list.js";
import { product, traceVerdicts } from "./product.js";
import { conflict, decision, proposal } from "./review.js";
import { top } from "./top.js";

const HELP = "↑ ↓ choose a row · ← → turn the page · X ticks a row · Enter saves · Esc cancels. ";
const CONNECTION = {
  "lost": "The connection is lost. What you do now waits, and is saved once it is back. Keep this tab open.",
  "turned away":
    "This page is no longer let in, so nothing is being saved. Reload it, or open the desk's new address in this " +
    "tab. A draft that is in view will be there, to be saved again. Later keys are lost.",
};

/** @param {Desk} desk */
export function screen(desk) {
  const { state } = desk.link;
  const isOpen = Boolean(desk.list.version);
  return [
    isOpen && top(desk),
    state !== "up" && h("p.banner.lost", { role: "alert" }, CONNECTION[state]),
    status(desk),
    isOpen &&
    h(".panes", {}, h(".rows", {}, filters(desk), rowList(desk), pager(desk)), detailPane(desk), draftForm(desk)),
    isOpen && footer(desk.list),
  ];
}

/** @param {Desk} desk */
function status(desk) {
  const { text, failed, held, further } = desk.status;
  const advice = desk.drafts.asking
    ? " Your keys did nothing. Pause, and press Enter for yes or Esc for no."
    : " Your keys did nothing. Pause, and go on.";
  const offer = further && button(
    `Give it a verdict for ${further.lacking.slice(0, 3).join(", ")}`,
    desk.inTurn(() => desk.goFurther()),
    { shortcut: "V", class: "further" },
  );
  return h(failed ? "p.status.banner" : "p.status", { role: "status" }, text, held && advice, offer && [" ", offer]);
}

/** The labels have a part of the pane to themselves, so they are in sight and move nothing when they arrive. @param {Desk} desk */
function detailPane(desk) {
  const { selected } = desk.memory;
  return h(
    ".detail",
    { key: selected?.key },
    h(".actions", { tabIndex: 0 }, wayBack(desk), selected ? details(desk, selected) : finder(desk, null)),
    selected?.kind === "gap" && h(".evidence", { tabIndex: 0 }, labels(desk)),
  );
}

/** @param {Desk} desk */
function wayBack(desk) {
  const { selected, anchor, trail } = desk.memory;
  const back = desk.inTurn(() => desk.back());
  const earlier = trail.at(-1);
  if (earlier) return button(`← Back to ${earlier.name}`, back, { shortcut: "B", class: "link back" });
  if (anchor && selected?.key !== anchor) {
    return button("← Back to the list", back, { shortcut: "B", class: "link back" });
  }
  return button("↑ The list", () => desk.root.querySelector(".rows")?.scrollIntoView(), { class: "link back narrow" });
}

/** @param {Desk} desk @param {Place} selected */
function details(desk, selected) {
  const { detail } = desk;
  if (!detail) return [h("h2", {}, selected.name), h("p.note", {}, "Looking…")];
  switch (detail.kind) {
    case "word":
    case "ingredient":
      return gap(desk, detail);
    case "product":
      return product(desk, detail);
    case "traces":
      return traceVerdicts(desk, detail);
    case "decision":
      return decision(desk, detail);
    case "proposal":
      return proposal(desk, detail);
    case "conflict":
      return conflict(desk, detail);
  }
}

/** @param {List} list */
function footer({ warnings, sources, demo }) {
  const all = warnings.map((text) => h("p.note.wide", {}, text));
  return h(
    "footer",
    {},
    h("span.note.keys", {}, HELP),
    h("details", {}, h("summary", {}, "Sources"), h("p.note.wide", {}, sources)),
    warnings.length > 0 && h("details", {}, h("summary", {}, counted(warnings.length, "warning")), all),
    demo && h(".note", {}, demo),
  );
}
