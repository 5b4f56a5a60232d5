// The search box. It looks through a list that comes with the site, so what is typed never leaves the browser.
// This is a plain script and no module, since browsers load no modules from a disk.

/**
 * @typedef {{ names: string[], answers: [string | null, string | null][] }} Listed
 * @typedef {{ conditions: string[], ingredients: Listed[] }} SearchList
 * @typedef {{ ingredient: Listed, name: string, rank: number }} Hit
 */

(() => {
  const MOST_SHOWN = 20;
  /** @type {Record<string, string>} */
  const WORDS = { ok: "OK", limit: "Limit", avoid: "Avoid", none: "No answer yet" };
  /** @type {Record<string, string>} */
  const SPELT_OUT = { ł: "l", ø: "o", œ: "oe", æ: "ae", ß: "ss" };

  /** Lower-case words without accents, one space apart. "E 330" is "e330". @param {string} text */
  function plain(text) {
    return text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "")
      .replace(/[łøœæß]/g, (letter) => SPELT_OUT[letter])
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim().replace(/\be (?=\d{3})/g, "e");
  }

  /** How well a name fits, the best first, or null. @param {string} name @param {string} wanted */
  function fit(name, wanted) {
    if (name === wanted) return 0;
    if (wanted === `${name}s` || wanted === `${name}es`) return 1;
    // A label says "toasted almonds" where the list has "toasted almond".
    const words = wanted.split(" ").map((word) => word.length > 3 ? word.replace(/e?s$/, "") : word);
    if (!words.every((word) => name.includes(word))) return null;
    if (name.startsWith(wanted)) return 2;
    if (words.every((word) => ` ${name}`.includes(` ${word}`))) return 3;
    return 4;
  }

  /** @param {Listed[]} ingredients @param {string[][]} plainNames @param {string} wanted */
  function search(ingredients, plainNames, wanted) {
    /** @type {Hit[]} */
    const hits = [];
    ingredients.forEach((ingredient, number) => {
      /** @type {Hit | null} */
      let best = null;
      for (const [place, name] of plainNames[number].entries()) {
        const found = fit(name, wanted);
        if (found === null) continue;
        // A whole name comes first in any language. Otherwise the main name comes before the others.
        const rank = found * 10 + (place === 0 ? 0 : found < 2 ? 1 : 100);
        if (!best || rank < best.rank) best = { ingredient, name: ingredient.names[place], rank };
      }
      if (best) hits.push(best);
    });
    return hits.sort((first, second) => first.rank - second.rank || first.name.length - second.name.length);
  }

  /** @param {string} tag @param {string} text @param {string} classes */
  function element(tag, text = "", classes = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className: classes });
  }

  /** @param {Hit} hit @param {string[]} conditions @param {string} root */
  function row(hit, conditions, root) {
    const [main] = hit.ingredient.names;
    const title = element("b", main[0].toUpperCase() + main.slice(1));
    if (hit.name !== main) title.append(" ", element("small", `also “${hit.name}”`));
    const item = element("li");
    item.append(title);
    hit.ingredient.answers.forEach(([verdict, address], place) => {
      const kind = verdict ?? "none";
      const badge = element(address ? "a" : "span", `${conditions[place]}: ${WORDS[kind]}`, `badge ${kind}`);
      if (address) badge.setAttribute("href", root + address);
      item.append(" ", badge);
    });
    return item;
  }

  /** @param {Hit[]} hits */
  function summary(hits) {
    if (hits.length === 0) return "We have no answer for that name. This does not mean that it is OK.";
    if (hits[0].rank >= 20) {
      return "No ingredient has exactly that name. These are close, and their answers may differ.";
    }
    return hits.length > MOST_SHOWN ? "These are the closest names." : "These names match.";
  }

  /** The list is large, so it is loaded only for someone who searches. @param {string} root */
  function load(root) {
    return /** @type {Promise<SearchList>} */ (new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: `${root}search-list.js` });
      script.onload = () => resolve(Reflect.get(globalThis, "searchList"));
      script.onerror = reject;
      document.head.append(script);
    }));
  }

  /** @param {HTMLElement} box */
  function start(box) {
    const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
    const status = /** @type {HTMLElement} */ (box.querySelector("[role=status]"));
    const results = /** @type {HTMLElement} */ (box.querySelector("ul"));
    const root = box.dataset.root ?? "";
    /** @type {Promise<SearchList & { plainNames: string[][] }> | null} */
    let loading = null;

    async function update() {
      loading ??= load(root).then((list) => ({
        ...list,
        plainNames: list.ingredients.map((each) => each.names.map(plain)),
      }));
      const list = await loading.catch(() => null);
      if (!list) {
        loading = null;
        status.textContent = "The list of ingredients could not be loaded. Check your connection, and type again.";
        return;
      }
      const wanted = plain(input.value);
      const hits = wanted ? search(list.ingredients, list.plainNames, wanted) : [];
      status.textContent = wanted ? summary(hits) : "";
      results.replaceChildren(...hits.slice(0, MOST_SHOWN).map((hit) => row(hit, list.conditions, root)));
    }

    // Loading starts with the focus. Later, the focus must leave the results alone, or a tap on one would miss it.
    input.addEventListener("focus", update, { once: true });
    input.addEventListener("input", update);
    box.hidden = false;
  }

  const box = document.querySelector(".search");
  if (box instanceof HTMLElement) start(box);
})();
