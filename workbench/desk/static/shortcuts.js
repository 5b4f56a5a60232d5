// What each key does.

/** @param {import("./desk.js").Desk} desk @returns {Record<string, (time: number, focus: Element | null) => unknown>} */
export function shortcuts(desk) {
  const verdict = (/** @type {string} */ value) => () => desk.propose({ action: "verdict", verdict: value });
  const suggestion = (/** @type {number} */ place) => async () => {
    await desk.ready();
    const entry = !desk.ticked.size && desk.detail?.suggestions?.[place - 1];
    if (!entry) {
      return desk.stop(
        desk.ticked.size ? "Find the ingredient for the ticked rows, with F." : `There is no suggestion ${place} here.`,
      );
    }
    await desk.propose({ action: entry.action ?? "", id: entry.id, name: entry.name });
  };
  const down = (
    /** @type {Element | null} */ focus,
  ) => (focus === desk.finder.box ? desk.finder.enter() : (desk.focus(), desk.step(1)));
  return {
    ...Object.fromEntries([1, 2, 3, 4, 5].map((place) => [place, suggestion(place)])),
    arrowdown: (_, focus) => down(focus),
    arrowup: () => desk.step(-1),
    arrowright: () => desk.turn(1),
    arrowleft: () => desk.turn(-1),
    "/": () => desk.top?.search.select() ?? desk.top?.search.focus(),
    f: () => desk.ready().then(() => desk.finder.box.focus()),
    i: () => desk.propose({ action: "ignore" }),
    d: () => desk.propose({ action: "defer" }),
    o: verdict("ok"),
    l: verdict("limit"),
    a: verdict("avoid"),
    t: () => desk.draft.switch(),
    v: () => desk.goFurther(),
    u: () => (desk.state.undo
      ? desk.undo(desk.state.undo.key)
      : desk.stop("Nothing to undo in this tab. History has every decision.")),
    async x() {
      await desk.ready();
      const row = desk.state.rows.find((each) => each.tag === desk.selected?.tag);
      if (row?.queue) desk.tick([row], !desk.ticked.has(row.tag));
    },
    escape() {
      if (!desk.draft.asked && desk.ticked.size) desk.tick([...desk.ticked.values()], false);
      desk.draft.close();
      desk.focus();
    },
    enter(time, focus) {
      if (focus === desk.finder.box) return desk.finder.enter();
      // Leaving a box at the top is what makes its value count.
      if (focus?.matches("input:not([type=checkbox], [type=range])") && !desk.draft.element.contains(focus)) {
        return (desk.focus(), desk.ready());
      }
      return desk.draft.asked ? desk.draft.save(time) : desk.stop("Nothing is proposed, so nothing was saved.");
    },
  };
}
