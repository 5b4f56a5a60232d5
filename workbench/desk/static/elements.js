// Describing elements, which Preact draws. Strings become text, so no label is ever read as markup.
// @ts-types="./vendor/preact.d.ts"
import { h as describe, render } from "./vendor/preact.js";

export { render };

/**
 * @param {string} name a tag and its classes, as in "td.n"; a div if the tag is left out
 * @param {Record<string, unknown>} properties
 * @param {...Child} children
 */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return describe(tag || "div", { class: classes.join(" ").trim() || undefined, ...properties }, ...children);
}

/**
 * The second click of a double click does nothing.
 * @param {Child} label @param {(event: MouseEvent) => unknown} act
 * @param {{shortcut?: string, [property: string]: unknown}} options
 */
export function button(label, act, { shortcut, ...properties } = {}) {
  const onClick = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) act(event);
  };
  const hint = shortcut && h("kbd", { "aria-hidden": "true" }, shortcut);
  return h("button", { type: "button", onClick, ...properties }, label, hint);
}

/** @param {string} label @param {string} value @param {(text: string) => void} typed */
export function textBox(label, value, typed, properties = {}) {
  const onInput = (/** @type {FieldEvent} */ event) => typed(event.currentTarget.value);
  return h("input", { "aria-label": label, placeholder: label, autocomplete: "off", value, onInput, ...properties });
}

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => void} changed */
export function tick(label, checked, changed, properties = {}) {
  const onChange = (/** @type {FieldEvent} */ event) => changed(event.currentTarget.checked);
  return h("label.tick", {}, h("input", { type: "checkbox", checked, onChange, ...properties }), label);
}

/**
 * @param {string} label @param {string[][]} options each a value and its title
 * @param {string} value @param {(value: string) => void} changed
 */
export function dropDown(label, options, value, changed) {
  const onChange = (/** @type {FieldEvent} */ event) => changed(event.currentTarget.value);
  const offered = options.map(([own, title]) => h("option", { key: own, value: own }, title ?? own));
  return h("select", { "aria-label": label, value, onChange }, offered);
}

/** @param {string[]} titles @param {Child[][]} rows @param {string[]} numeric the titles of the columns of numbers */
export function table(titles, rows, numeric = []) {
  const classes = titles.map((title) => (numeric.includes(title) ? "n" : ""));
  const head = h("tr", {}, titles.map((title, place) => h(`th.${classes[place]}`, {}, title)));
  const body = rows.map((cells) => h("tr", {}, cells.map((cell, place) => h(`td.${classes[place]}`, {}, cell))));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** A verdict, an answer or a status. @param {string | null | undefined} word */
export function badge(word) {
  return h("span.badge", { "data-is": word ?? "" }, word ?? "no verdict");
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  if (count === 1) return `1 ${noun}`;
  return `${number(count)} ${noun}s`;
}

/** The parts that there are, on one line. @param {...(string | null | undefined)} parts */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}
