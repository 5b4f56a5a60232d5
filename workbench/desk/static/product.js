// One product: its label with what is doubted, its answers and their reasons. Also what a trace means for a condition.
import { allowWhen, correct, giveAnswer, giveMeaning, giveTraceVerdict, ownDraft } from "./choices.js";
import { badge, button, dotted, h, table } from "./elements.js";
import { finder } from "./finder.js";
import { because, verdictButtons, VERDICTS } from "./gap.js";
import { link, logged } from "./review.js";
import { confirmation } from "./spot.js";

/** @param {Desk} desk @param {Product} detail */
export function product(desk, detail) {
  const facts = detail.facts.map(([title, names]) => h("div", {}, h("span.note", {}, `${title} `), names.join(", ")));
  return [
    h("h2", {}, detail.name, " ", h("span.id", {}, dotted(detail.brands, detail.tag))),
    detail.advice && h("p.wide", {}, detail.advice),
    detail.doubts.map((doubt) => h("p.banner.doubt", {}, h("b", {}, `For ${doubt.condition}: `), doubt.detail)),
    detail.answers.map((each) => each.like?.is_doubted && likeProducts(desk, each.condition, each.like)),
    h("p.wide.printed", {}, detail.text.map(stretch)),
    detail.text.some(({ role }) => role) && legend(),
    facts.length > 0 && h(".facts", {}, facts),
    detail.decisions.length > 0 && h(".decided", {}, detail.decisions.map((each) => logged(desk, each))),
    confirmation(desk),
    detail.decidable && finder(desk, decisionButtons(desk)),
    detail.answers.map((each) => answer(desk, detail, each)),
  ];
}

/** @param {Product["text"][number]} run */
function stretch({ words, doubted, role, meaning }) {
  const read = role ? h("span", { "data-role": role, title: meaning }, words) : words;
  return doubted ? h("mark.doubt", {}, read) : read;
}

/** @param {Desk} desk @param {string} condition @param {LikeProducts} like */
function likeProducts(desk, condition, like) {
  const offered = like.choices.find((each) => each.id === like.when);
  const which = like.is_doubted ? `that claim “${offered?.name}”` : "like this one";
  const drafting = desk.inTurn(() => allowWhen(desk, condition, like));
  return h("p", {}, button(`Decide on all products ${which}, for ${condition}…`, drafting, { class: "link" }));
}

function legend() {
  const example = (/** @type {string} */ role, /** @type {string} */ words) => h("span", { "data-role": role }, words);
  const examples = [
    example("name", "a name"),
    ", ",
    example("warning", "wording"),
    ", ",
    example("unread", "not read"),
  ];
  return h("p.note", {}, "How we read it: ", examples, ". Point at a word to see its meaning.");
}

/** @param {Desk} desk */
function decisionButtons(desk) {
  const answering = (/** @type {string} */ value) =>
    button(value, desk.inTurn(() => giveAnswer(desk, value)), { shortcut: value[0].toUpperCase() });
  return [
    button("Correct it", desk.inTurn(() => correct(desk, {})), { shortcut: "C" }),
    button("Incomplete", desk.inTurn(() => correct(desk, { incomplete: true })), { shortcut: "N" }),
    h("b", {}, "Answer"),
    VERDICTS.map(answering),
  ];
}

/** @param {Desk} desk @param {Product} detail @param {Product["answers"][number]} answer */
function answer(desk, detail, { condition, answer, causes, why, like }) {
  const rows = detail.tags.map((each) => {
    const reasons = [
      each.why[condition] && because(desk, { ...each.why[condition], source: "" }),
      each.reading ?? (each.parts.length > 0 && `Its parts: ${each.parts.join(", ")}`),
      each.suspect[condition] && h(".warning", {}, `Suspect: ${each.suspect[condition]}`),
    ];
    const state = ["named", "added"].includes(each.state) ? null : each.state;
    return [
      link(desk, "gap", each.tag, each.name),
      badge(each.verdicts[condition] ?? state),
      h(".note", {}, reasons),
      corrections(desk, each),
    ];
  });
  const inView = desk.memory.selected?.condition || desk.view.condition;
  return h(
    "details.answer",
    { open: [condition, ""].includes(inView) },
    h(
      "summary",
      {},
      badge(answer),
      ` for ${condition}`,
      why && `. ${why}`,
      causes.map((each) => h("span.cause", {}, each)),
    ),
    like && !like.is_doubted && likeProducts(desk, condition, like),
    rows.length > 0 && table(["ingredient", "verdict", "because", "correct"], rows),
  );
}

/** @param {Desk} desk @param {Product["tags"][number]} each */
function corrections(desk, { tag, name, state }) {
  if (state === "added") return null;
  if (state === "unnamed") {
    const meaning = desk.inTurn(() => giveMeaning(desk, { id: tag, name }));
    return button("Means…", meaning, { class: "link aside", "aria-label": `What ${name} means here` });
  }
  const removing = desk.inTurn(() => correct(desk, { remove: { id: tag, name } }));
  return button("Not on it", removing, { class: "link aside", "aria-label": `${name} is not on it` });
}

/** @param {Desk} desk @param {Traces} detail */
export function traceVerdicts(desk, detail) {
  const drafted = ownDraft(desk);
  const rows = detail.verdicts.map((each) => {
    const current = drafted?.verdicts?.[each.condition]?.verdict;
    const chosen = (/** @type {string} */ verdict) => giveTraceVerdict(desk, each.condition, verdict);
    return [
      each.condition,
      badge(each.verdict),
      because(desk, each),
      verdictButtons(desk, each.condition, current, chosen),
    ];
  });
  return [
    h("h2", {}, "Traces"),
    h("p", {}, "A product that “may contain” something to avoid gets at least this answer."),
    h(".verdicts", {}, table(["for", "verdict", "because", "give it"], rows)),
    detail.decisions.map((each) => logged(desk, each)),
  ];
}
