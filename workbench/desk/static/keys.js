// Which keys are the desk's and which the browser's, and how each waits for its turn.
import { shortcuts } from "./shortcuts.js";

// A control that changes within this many milliseconds of a key was changed by the keyboard.
const BY_KEYBOARD = 100;

/** @param {Desk} desk @param {HTMLElement | Document} listener what takes the keys */
export function listen(desk, listener) {
  const { root, turns } = desk;
  const actions = shortcuts(desk);
  let lastKey = -Infinity;

  /** @param {string} key @param {KeyboardEvent} event */
  function act(key, event) {
    const element = desk.focused;
    if (!isTheBrowsers(element, key)) {
      if (Object.hasOwn(actions, key) && desk.admits(key, event.timeStamp)) return actions[key](event.timeStamp);
    } else if (element instanceof HTMLButtonElement) turns.press(element);
    else typeInto(element, event.key);
  }

  listener.addEventListener("keydown", (raw) => {
    const event = /** @type {KeyboardEvent} */ (raw);
    const key = event.key?.toLowerCase();
    if (!key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    lastKey = performance.now();
    const isShortcut = Object.hasOwn(actions, key);
    const isText = key.length === 1 || key === "backspace";
    // While earlier keys are under way, it is not yet known what will have the focus.
    const mustWait = turns.keysUnderWay && (isShortcut || isText);
    if (!mustWait && (!isShortcut || isTheBrowsers(desk.focused, key))) {
      if (isText) desk.hold?.paused(event.timeStamp);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    // Holding a key must not save or undo a run of decisions, nor pile up moves.
    if (event.repeat && !(key.startsWith("arrow") && turns.idle)) return;
    turns.take(() => act(key, event), key);
  });
  // What the mouse has used gives the keys back. What the keyboard is using keeps them.
  root.addEventListener("change", (event) => {
    const byMouse = performance.now() - lastKey > BY_KEYBOARD;
    if (byMouse && event.target === desk.focused && !takesText(desk.focused)) desk.focus();
  });
  root.addEventListener("click", (event) => {
    if (event.detail > 0) desk.digits.clear();
    const clickedButton = event.detail > 0 && desk.focused?.matches("button, summary");
    if (clickedButton || !root.contains(desk.focused)) desk.focus();
  });
}

/** @param {Element | null} element @returns {element is HTMLInputElement} */
export function takesText(element) {
  return element instanceof HTMLInputElement && !["checkbox", "range", "file"].includes(element.type);
}

/** Whether the browser has a use of its own for this key here. @param {Element | null} element @param {string} key */
function isTheBrowsers(element, key) {
  if (takesText(element)) {
    const leavesSearch = key === "arrowdown" && element.type === "search";
    return !["enter", "escape"].includes(key) && !leavesSearch;
  }
  if (element?.matches("select, [type=range]") && key.startsWith("arrow")) return true;
  if (element?.matches("select, [type=checkbox]") && key === " ") return true;
  return Boolean(element?.matches("button, summary")) && (key === "enter" || key === " ");
}

/** For a key that had to wait, and finds a text box in focus. @param {Element | null} element @param {string} key */
function typeInto(element, key) {
  if (!takesText(element)) return;
  // As in the browser, typing takes the place of what is selected. A box for a number or a date tells of no selection.
  const { value } = element;
  let start = element.selectionStart ?? value.length;
  const end = element.selectionEnd ?? value.length;
  let typed = key;
  if (key === "Backspace") {
    typed = "";
    if (start === end) start = Math.max(start - 1, 0);
  } else if (key.length > 1) return;
  if (element.selectionStart === null) element.value = value.slice(0, start) + typed;
  else element.setRangeText(typed, start, end, "end");
  element.dispatchEvent(new Event("input"));
}
