// Building elements. Strings become text nodes, so no label is ever read as markup.

/**
 * @param {string} name a tag and its classes, as in "td.n"; a div if the tag is left out
 * @param {Record<string, unknown>} properties
 * @param {...Child} children
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) element.setAttribute(key, String(value));
    else Object.assign(element, { [key]: value });
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  /** @type {(child: Child) => (Node | string)[]} */
  const flat = (child) =>
    Array.isArray(child)
      ? child.flatMap(flat)
      : child instanceof Node
      ? [child]
      : child || child === 0
      ? [String(child)]
      : [];
  element.replaceChildren(...flat(children));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Redraws only if the data has changed, so that a selection, a scroll position and a click that is under way survive.
 * @param {Element} element @param {unknown} data @param {() => Child} draw
 */
export function redraw(element, data, draw) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(element) === text) return;
  drawnFrom.set(element, text);
  fill(element, draw());
}

/** @param {string} label @param {Record<string, unknown>} properties @param {string} kind */
export function input(label, properties = {}, kind = "") {
  return /** @type {HTMLInputElement} */ (h(`input.${kind}`, { ariaLabel: label, autocomplete: "off", ...properties }));
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} changed */
export function tick(label, checked, changed) {
  const box = input(label, { type: "checkbox", checked, onchange: () => changed(box.checked) });
  return h("label.tick", {}, box, label);
}

/** @param {string} label @param {(value: string) => void} changed */
export function dropDown(label, changed) {
  const element =
    /** @type {HTMLSelectElement} */ (h("select", { ariaLabel: label, onchange: () => changed(element.value) }));
  return element;
}

/** @param {HTMLSelectElement} element @param {string[][]} options each a value and its title @param {string} value */
export function offer(element, options, value) {
  redraw(element, options, () => options.map(([own, title]) => h("option", { value: own }, title ?? own)));
  element.value = value;
}

/** The second click of a double click does nothing. @param {Child} label @param {() => unknown} act */
export function button(label, act, key = "", kind = "") {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && act();
  const hint = key && h("kbd", { ariaHidden: "true" }, key);
  return /** @type {HTMLButtonElement} */ (h(`button.${kind}`, { type: "button", onclick }, label, hint));
}

/** @param {string[]} titles a title that ends in a space is that of a column of numbers @param {Child[][]} rows */
export function table(titles, rows) {
  const kind = (/** @type {number} */ place) => (titles[place].endsWith(" ") ? ".n" : "");
  const head = h("tr", {}, titles.map((title, place) => h(`th${kind(place)}`, {}, title)));
  const body = rows.map((cells) => h("tr", {}, cells.map((cell, place) => h(`td${kind(place)}`, {}, cell))));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** A verdict, an answer or a status. @param {string | null | undefined} word */
export function badge(word) {
  return h("span.badge", { "data-is": word ?? "" }, word ?? "no verdict");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * While one call is under way, those that follow become one more call. Each gives a promise of the work being up to date.
 * @param {() => Promise<unknown>} work
 */
export function latest(work) {
  let wanted = false;
  /** @type {Promise<void> | null} */
  let running = null;
  async function run() {
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= run());
  };
}
