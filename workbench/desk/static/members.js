// The kinds of an ingredient under a family verdict: what each has now, and what it becomes.
import { badge, button, h, tick } from "./elements.js";

const ORDINARY_SHOWN = 40;

/** @param {Desk} desk @param {Family} family */
export function family(desk, { name, condition, verdict, members }) {
  const draft = desk.drafts.current;
  if (!draft || !members.length) return null;
  const ticks = draft.asked.ticks?.[condition] ?? {};
  const setTicks = (/** @type {Member[]} */ some, /** @type {boolean} */ on) => {
    const changes = Object.fromEntries(some.map((each) => [each.id, on]));
    desk.drafts.amend({ ticks: { ...draft.asked.ticks, [condition]: { ...ticks, ...changes } } });
  };
  const line = (/** @type {Member} */ each) => {
    // Until the effect of a new tick is known, the tick is shown as it was set.
    let checked = each.after === verdict;
    if (!desk.drafts.upToDate) checked = ticks[each.id] ?? checked;
    const box = tick(each.name, checked, (on) => setTicks([each], on), { disabled: each.before === verdict });
    const becomes = each.before === each.after
      ? ["stays ", badge(each.after)]
      : [badge(each.before), " → ", badge(each.after)];
    return h(
      ".member",
      { key: each.id, "data-id": each.id },
      h(".grow", {}, box, each.suspect && h(".warning", {}, `Suspect: ${each.suspect}`)),
      h("span.note.becomes", {}, becomes),
      h("span.note.demand", {}, each.score),
    );
  };
  const missed = members.filter((each) => each.missed);
  const notable = members.filter((each) => each.notable);
  const ordinary = members.filter((each) => !each.notable);
  const shown = [...notable, ...ordinary];
  if (!draft.everyMember) shown.splice(notable.length + ORDINARY_SHOWN);
  const reached = members.filter((each) => each.after === verdict).length;
  const showAll = () => {
    draft.everyMember = true;
    desk.draw();
  };
  return h(
    ".members",
    { key: `${name} ${condition}` },
    h("h3", {}, `${reached} of the ${members.length} kinds of ${name} will be ${verdict} for ${condition}`),
    reached < members.length && h("p.note", {}, `Tick a kind to make it ${verdict} too.`),
    missed.length > 0 && button(`Cover the ${missed.length} that stay less cautious`, () => setTicks(missed, true)),
    shown.map(line),
    shown.length < members.length && button(`Show all ${members.length}`, showAll),
  );
}
