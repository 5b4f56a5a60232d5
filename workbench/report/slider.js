// Re-ranks the embedded rows with no kernel. They come in the order that breaks ties, and the sort is stable.
const data = JSON.parse(document.getElementById("queue-data").textContent);
const slider = document.getElementById("weight-slider");
const typed = document.getElementById("weight");

// The weight as the decimal that was typed, so that the order is the library's at every weight, ties included.
function fraction(weight) {
  const [digits, exponent = "0"] = String(weight).split("e");
  const [whole, part = ""] = digits.split(".");
  const shift = Number(exponent) - part.length;
  return [BigInt(whole + part) * 10n ** BigInt(Math.max(shift, 0)), 10n ** BigInt(Math.max(-shift, 0))];
}

function number(value) {
  if (value >= 1e15) return value.toPrecision(3);
  return value.toLocaleString("en-US", value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

function draw(weight) {
  const [over, under] = fraction(weight);
  for (const [name, rows] of Object.entries(data.queues)) {
    const ranked = rows.map((row) => ({ ...row, key: BigInt(row.seed) * under + BigInt(row.live) * over }));
    ranked.sort((a, b) => (a.key < b.key) - (a.key > b.key));
    const best = ranked.length ? ranked[0].key || 1n : 1n;
    document.querySelectorAll(`[data-queue="${name}"] tbody tr`).forEach((line, place) => {
      const row = ranked[place];
      const moved = row.usual - place - 1;
      line.dataset.tag = row.tag;
      const texts = {
        name: row.name,
        id: row.tag,
        move: moved ? `${moved > 0 ? "▲" : "▼"} ${number(Math.abs(moved))}` : "",
        products: number(row.products),
        seed: number(row.seed),
        live: number(row.live),
        score: number(row.seed + weight * row.live),
        only_gap: number(row.only_seed + weight * row.only_live),
      };
      for (const [part, text] of Object.entries(texts)) {
        const cell = line.querySelector(`.${part}`);
        if (cell) cell.textContent = text;
      }
      [BigInt(row.seed) * under, BigInt(row.live) * over].forEach((share, side) => {
        line.querySelectorAll(".split i")[side].style.width = `${Number((share * 1000n) / best) / 10}%`;
      });
    });
  }
}

slider.addEventListener("input", () => {
  typed.value = data.steps[slider.value];
  typed.ariaInvalid = "false";
  draw(data.steps[slider.value]);
});
typed.addEventListener("input", () => {
  const weight = typed.valueAsNumber;
  const valid = Number.isFinite(weight) && weight >= 0;
  typed.ariaInvalid = String(!valid);
  if (!valid) return;
  slider.value = data.steps.findLastIndex((step) => step <= weight);
  draw(weight);
});
