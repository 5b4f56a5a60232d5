// The box that finds an ingredient by any of its names, or a product by its name or its barcode.
import { addPart, correct, ownDraft, place, subjectKind, take } from "./choices.js";
import { button, dotted, h, textBox } from "./elements.js";
import { latest } from "./turns.js";

const CAUTIONS_SHOWN = 3;

export class Finder {
  /** @type {Found | null} */
  found = null;
  #searching = Promise.resolve();
  #desk;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  get hasFocus() {
    return Boolean(this.#desk.focused?.closest(".finder"));
  }

  clear() {
    this.#desk.memory.sought = "";
    this.found = null;
  }

  /** @param {string} text */
  seek(text) {
    this.#desk.memory.sought = text;
    if (!text.trim()) this.found = null;
    this.#searching = this.#search();
    this.#desk.draw();
  }

  #search = latest(async () => {
    const text = this.#desk.memory.sought.trim();
    if (!text) return;
    /** @type {Answer<Found>} */
    const found = await this.#desk.ask("find", { text });
    if (text !== this.#desk.memory.sought.trim()) return;
    if (found.error) return this.#desk.stop(found.error);
    this.found = found;
    this.#desk.draw();
  });

  /** Enter in the box goes to the first that was found. A barcode is one product, which opens at once. */
  async enter() {
    await this.#searching;
    const [product] = this.found?.products ?? [];
    const isBarcode = product?.id === this.#desk.memory.sought.replace(/[\s-]/g, "");
    if (!isBarcode) return this.step(1);
    this.#desk.focus();
    this.#desk.visit("product", product.id, product.name);
  }

  /** Up or down what was found. Above the first is the box. @param {number} by */
  async step(by) {
    await this.#searching;
    const choices = [...this.#desk.root.querySelectorAll(".found .choice")];
    const next = choices.findIndex((choice) => choice.contains(this.#desk.focused)) + by;
    if (next < 0) this.#desk.focusOn(".find");
    else choices[next]?.querySelector("button")?.focus();
  }

  /** Along the buttons of one choice. @param {number} by */
  stepAcross(by) {
    const buttons = [...(this.#desk.focused?.closest(".choice")?.querySelectorAll("button") ?? [])];
    buttons[buttons.findIndex((each) => each === this.#desk.focused) + by]?.focus();
  }
}

/** @param {Desk} desk @param {Child} beside the buttons that share its line */
export function finder(desk, beside) {
  const { found } = desk.finder;
  const box = textBox("Find an ingredient", desk.memory.sought, (text) => desk.finder.seek(text), {
    type: "search",
    class: "find grow",
    placeholder: "Find an ingredient  F",
  });
  const isEmpty = found && !found.found.length && !found.products.length;
  return h(
    ".deciding",
    {},
    h(".controls", {}, beside, h(".finder.grow", {}, box)),
    h(
      ".finder.found",
      {},
      found?.found.map((entry) => choice(desk, entry)),
      found?.products.map((each) => productChoice(desk, each)),
      isEmpty && h("p.note", {}, "No ingredient or product has that name."),
    ),
  );
}

/** @param {Desk} desk @param {Named} product */
function productChoice(desk, { id, name }) {
  const open = button("Open", desk.inTurn(() => desk.visit("product", id, name)));
  return h(".choice.of-product", {}, h(".grow", {}, h("b", {}, name), h("span.note", {}, ` the product ${id}`)), open);
}

/** An ingredient that was suggested or found, with what can be done with it. @param {Desk} desk @param {Entry} entry */
export function choice(desk, entry, shortcut = "") {
  const cautions = Object.entries(entry.verdicts ?? {}).filter(([, verdict]) => verdict !== "ok");
  const chance = entry.confidence === undefined ? "" : `${Math.round(entry.confidence * 100)}%`;
  const about = dotted(chance, entry.reason ?? entry.id);
  const parents = entry.parents?.join(", ");
  return h(
    ".choice",
    { "data-id": entry.id ?? "" },
    h(
      ".grow",
      {},
      h("b", {}, entry.traces && "May contain ", entry.name ?? "Not an ingredient"),
      " ",
      parents && h("span.note", {}, `under ${parents} `),
      cautions.slice(0, CAUTIONS_SHOWN).map(([name, verdict]) =>
        h("span.badge", { "data-is": verdict }, `${verdict} for ${name}`)
      ),
      cautions.length > CAUTIONS_SHOWN && h("span.note", {}, `and ${cautions.length - CAUTIONS_SHOWN} more`),
      entry.warnings?.map((text) => h(".warning", {}, text)),
      h(".note", {}, about),
    ),
    buttonsFor(desk, entry, shortcut),
  );
}

/** @param {Desk} desk @param {Entry} entry @param {string} shortcut the key that takes it as it is suggested */
function buttonsFor(desk, entry, shortcut) {
  const hinted = shortcut ? { shortcut, class: "hinted" } : {};
  const open = button("Open", desk.inTurn(() => desk.visit("gap", entry.id ?? "", entry.name)));
  const kind = subjectKind(desk);
  if (kind === "product") return [button("Add to it", desk.inTurn(() => correct(desk, { add: entry }))), open];
  if (kind !== "word") return open;
  const asSuggested = desk.inTurn(() => take(desk, entry));
  if (entry.action === "split") return button(entry.traces ? "A warning" : "Split", asSuggested, hinted);
  if (!entry.id) return button("Ignore", asSuggested, hinted);
  const part = desk.inTurn(() => addPart(desk, entry));
  if (ownDraft(desk)?.action === "split") return button("Add as a part", part, hinted);
  const placing = (/** @type {string} */ label, /** @type {"alias" | "add"} */ action) =>
    button(label, desk.inTurn(() => place(desk, entry, action)), entry.action === action ? hinted : {});
  return [
    placing("Same as", "alias"),
    placing("Kind of", "add"),
    button("Part", part, { title: "The word is several ingredients, and this is one of them" }),
  ];
}
