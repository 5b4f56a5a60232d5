// Keys and clicks take effect one at a time and in order, each on the state that those before it left.

/** @typedef {{run: () => unknown, isKey: boolean}} Turn */

export class Turns {
  /** @type {Turn[]} */
  #waiting = [];
  /** @type {Turn | null} */
  #running = null;
  #failed;
  #pressing = false;

  /** @param {(error: unknown) => void} failed */
  constructor(failed) {
    this.#failed = failed;
  }

  get idle() {
    return !this.#running;
  }

  get keysWaiting() {
    return this.#waiting.filter((turn) => turn.isKey).length;
  }

  get keysUnderWay() {
    return Boolean(this.#running?.isKey) || this.keysWaiting > 0;
  }

  /** @param {() => unknown} run */
  async take(run, isKey = false) {
    if (this.#pressing) this.#waiting.unshift({ run, isKey: true });
    else this.#waiting.push({ run, isKey });
    if (this.#running) return;
    while ((this.#running = this.#waiting.shift() ?? null)) {
      try {
        await this.#running.run();
      } catch (error) {
        this.#failed(error);
      }
    }
  }

  /** For a key whose turn has come: what the button does is part of that turn. @param {HTMLButtonElement} button */
  press(button) {
    this.#pressing = true;
    button.click();
    this.#pressing = false;
  }

  /** When something stops, the keys that were typed ahead were meant for rows that will not come. Says how many. */
  dropKeys() {
    const count = this.keysWaiting;
    this.#waiting = this.#waiting.filter((turn) => !turn.isKey);
    return count;
  }
}

/** @param {Element | null} element @returns {element is HTMLInputElement} */
function takesText(element) {
  return element instanceof HTMLInputElement && !["checkbox", "range", "file"].includes(element.type);
}

/** Whether the browser has a use of its own for this key here. @param {Element | null} element @param {string} key */
function isOwn(element, key) {
  if (takesText(element)) {
    return !["enter", "escape"].includes(key) && !(key === "arrowdown" && element.type === "search");
  }
  if (element?.matches("select, [type=range]") && key.startsWith("arrow")) return true;
  if (element?.matches("select, [type=checkbox]") && key === " ") return true;
  return Boolean(element?.matches("button, summary")) && (key === "enter" || key === " ");
}

/** A key that had to wait, and whose turn has come with a text box in focus. @param {Element | null} element @param {string} key */
function typeInto(element, key) {
  if (!takesText(element) || (key.length > 1 && key !== "Backspace")) return;
  element.value = key === "Backspace" ? element.value.slice(0, -1) : element.value + key;
  element.dispatchEvent(new Event("input"));
}

/**
 * @param {HTMLElement} root @param {HTMLElement | Document} listener @param {Turns} turns
 * @param {Record<string, (time: number, focus: Element | null) => unknown>} actions by key, in lower case
 */
export function listen(root, listener, turns, actions) {
  const focus = () => /** @type {Document} */ (root.getRootNode()).activeElement;
  let lastKey = -Infinity;
  listener.addEventListener("keydown", (raw) => {
    const event = /** @type {KeyboardEvent} */ (raw);
    const key = event.key?.toLowerCase();
    if (!key || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    lastKey = performance.now();
    const wanted = Object.hasOwn(actions, key);
    if (turns.keysUnderWay ? !wanted && key.length > 1 && key !== "backspace" : !wanted || isOwn(focus(), key)) return;
    event.preventDefault();
    event.stopPropagation();
    // Holding a key must not save or undo a run of decisions, nor pile up moves.
    if (event.repeat && !(key.startsWith("arrow") && turns.idle)) return;
    turns.take(() => {
      const element = focus();
      if (!isOwn(element, key)) return wanted && actions[key](event.timeStamp, element);
      return element instanceof HTMLButtonElement ? turns.press(element) : typeInto(element, event.key);
    }, true);
  });
  // What the mouse has used gives the keys back. What the keyboard is using keeps them.
  const giveBack = () => root.focus({ preventScroll: true });
  root.addEventListener("change", (event) => {
    if (!takesText(/** @type {Element} */ (event.target)) && performance.now() - lastKey > 100) giveBack();
  });
  root.addEventListener("click", (event) => {
    if (!root.contains(focus()) || (event.detail > 0 && focus()?.matches("button, summary"))) giveBack();
  });
}
