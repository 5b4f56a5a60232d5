// The one state of a tab: all that the curator has chosen, and nothing that was measured. It survives a reload.
// The browser keeps it until the tab is closed, so it must never hold a count.

/** @param {View} view @param {string[]} mine @returns {Memory} */
export function blankMemory(view, mine) {
  return {
    view,
    mine,
    selected: null,
    anchor: "",
    trail: [],
    ticked: [],
    leftOut: [],
    drafts: {},
    reviews: {},
    sought: "",
  };
}

/** @param {string} desk which desk this is @returns {Memory | null} */
export function recall(desk) {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey(desk)) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} desk @param {Memory} memory */
export function remember(desk, memory) {
  try {
    sessionStorage.setItem(storageKey(desk), JSON.stringify(memory));
  } catch {
    // A browser that stores nothing starts afresh after a reload.
  }
}

/** Only what names a row, without its figures. @param {Place} row @returns {Place} */
export function placeOf({ key, kind, tag, name, condition, queue, scope }) {
  return { key, kind, tag, name, condition, queue, scope };
}

/**
 * The row at which work goes on: the same one, or if that has left the list, the one that followed it.
 * @param {string} key @param {Row[]} before @param {Row[]} now
 */
export function successor(key, before, now) {
  const keys = now.map((row) => row.key);
  if (keys.includes(key)) return key;
  const place = Math.max(before.findIndex((row) => row.key === key), 0);
  const follower = before.slice(place).find((row) => keys.includes(row.key));
  return follower?.key ?? keys[place] ?? keys.at(-1) ?? "";
}

/** @param {string} desk */
function storageKey(desk) {
  return `workbench-desk-2-${desk}`;
}
