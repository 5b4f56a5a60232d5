// Re-ranks the embedded rows with no kernel. They come in the order that breaks ties, and the sort is stable.

/** @typedef {{tag: string, name: string, usual: number, products: number, seed: number, live: number, rounded: boolean, only_seed: number, only_live: number}} Line */
/** @type {{weight: number, steps: number[], queues: Record<string, Line[]>}} */
const data = JSON.parse(document.getElementById("queue-data")?.textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (document.getElementById("weight-slider"));
const typed = /** @type {HTMLInputElement} */ (document.getElementById("weight"));
const note = /** @type {HTMLElement} */ (document.getElementById("weight-note"));

/** The weight as the decimal that was typed, so that the order is the library's, ties included. @param {number} weight */
function fraction(weight) {
  const [digits, exponent = "0"] = String(weight).split("e");
  const [whole, part = ""] = digits.split(".");
  const shift = Number(exponent) - part.length;
  return [BigInt(whole + part) * 10n ** BigInt(Math.max(shift, 0)), 10n ** BigInt(Math.max(-shift, 0))];
}

/** @param {number} value */
function number(value) {
  if (value >= 1e15) return value.toPrecision(3);
  return value.toLocaleString("en-US", value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

/** @param {number} places */
function move(places) {
  if (places > 0) return `▲ ${number(places)}`;
  if (places < 0) return `▼ ${number(-places)}`;
  return "";
}

/** @param {number} weight */
function draw(weight) {
  const [over, under] = fraction(weight);
  for (const [name, rows] of Object.entries(data.queues)) {
    const ranked = rows.map((row) => ({ ...row, key: BigInt(row.seed) * under + BigInt(row.live) * over }));
    ranked.sort((a, b) => Number(a.key < b.key) - Number(a.key > b.key));
    const best = ranked[0]?.key || 1n;
    const lines = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(`[data-queue="${name}"] tbody tr`));
    lines.forEach((line, place) => {
      const row = ranked[place];
      line.dataset.tag = line.title = row.tag;
      const about = row.rounded ? "≈" : "";
      const onlyGap = row.only_seed + weight * row.only_live;
      const texts = {
        name: row.name,
        move: move(row.usual - place - 1),
        products: number(row.products),
        seed: number(row.seed),
        live: about + number(row.live),
        score: about + number(row.seed + weight * row.live),
        only_gap: onlyGap ? `≈${number(onlyGap)}` : "0",
      };
      for (const [part, text] of Object.entries(texts)) line.querySelector(`.${part}`)?.replaceChildren(text);
      [BigInt(row.seed) * under, BigInt(row.live) * over].forEach((share, side) => {
        line.querySelectorAll("i")[side].style.width = `${Number((share * 1000n) / best) / 10}%`;
      });
    });
  }
  slider.valueAsNumber = data.steps.findLastIndex((step) => step <= weight);
  note.textContent = `These tables are at weight ${number(weight)}.`;
  if (weight !== data.weight) note.textContent += ` The rest of the report is at ${number(data.weight)}.`;
}

/** @param {number} weight */
function choose(weight) {
  const valid = Number.isFinite(weight) && weight >= 0;
  typed.ariaInvalid = String(!valid);
  if (!valid) return;
  draw(weight);
  history.replaceState(null, "", `#weight=${encodeURIComponent(weight)}`);
}

function followAddress() {
  const sent = Number(new URLSearchParams(location.hash.slice(1)).get("weight") || NaN);
  const valid = Number.isFinite(sent) && sent >= 0;
  typed.valueAsNumber = valid ? sent : data.weight;
  draw(typed.valueAsNumber);
  if (valid) document.getElementById("queues")?.scrollIntoView();
}

slider.addEventListener("input", () => {
  typed.valueAsNumber = data.steps[slider.valueAsNumber];
  choose(typed.valueAsNumber);
});
typed.addEventListener("input", () => choose(typed.valueAsNumber));
addEventListener("hashchange", followAddress);
followAddress();
