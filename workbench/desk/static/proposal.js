// A decision that is proposed but not saved: what it would do, and its last details.
function makeProposal(desk) {
  const element = h(".proposal", { hidden: true, role: "dialog", ariaLabel: "Proposed decision" });
  const effects = h(".effects", { ariaLive: "polite" });
  let proposal = null;
  // The proposal whose effects are on show. Nothing else can be saved.
  let previewed = null;
  let source = "";

  const preview = latest(async () => {
    const asked = proposal;
    if (!asked) return;
    const answer = await desk.ask("preview", asked);
    if (asked !== proposal) return;
    previewed = answer.error ? null : asked;
    element.querySelector(".save").disabled = !previewed;
    const warnings = answer.error ? [answer.error] : answer.warnings;
    fill(effects, answer.effects && h("p", {}, answer.effects.join(" "), " ", h("span.note", {}, answer.advice)), warnings.map((text) => h("p.banner", {}, text)));
  });

  function amend(changes) {
    if (!proposal) return;
    proposal = { ...proposal, ...changes };
    previewed = null;
    element.querySelector(".save").disabled = true;
    preview();
  }

  function fields() {
    const changing = (name) => (event) => amend({ [name]: event.target.value });
    if (proposal.action === "defer") {
      return h("label", {}, "Until ", h("input", { type: "date", value: proposal.until, onchange: changing("until") }));
    }
    if (proposal.action !== "verdict") return null;
    const { conditions } = desk.state;
    const options = conditions.map((name) => h("option", { value: name, selected: name === proposal.condition }, name));
    const scoping = (event) => amend({ scope: event.target.checked ? "family" : "self" });
    return [
      conditions.length
        ? h("select", { ariaLabel: "Condition of the verdict", onchange: changing("condition") }, options)
        : h("input", { placeholder: "Condition", ariaLabel: "Condition of the verdict", value: proposal.condition, oninput: changing("condition") }),
      h("label", {}, h("input", { type: "checkbox", checked: proposal.scope === "family", onchange: scoping }), " and its kinds"),
      h("input.source.grow", { placeholder: "Source", ariaLabel: "Source", value: source }),
    ];
  }

  function open(next, word) {
    proposal = next;
    const sentence = {
      alias: `is another name for “${next.name}”`,
      add: `is a new kind of “${next.name}”`,
      ignore: "is not an ingredient",
      defer: "can wait",
      verdict: `gets the verdict ${next.verdict}`,
    }[next.action];
    const other = { alias: ["add", "A kind of it instead"], add: ["alias", "The same instead"] }[next.action];
    fill(effects, h("p.note", {}, "Working out what it does…"));
    fill(
      element,
      h("p", {}, h("b", {}, `“${word}” ${sentence}.`)),
      h(".controls", {}, fields()),
      effects,
      h(
        ".controls",
        {},
        button("Save", save, "Enter", "save"),
        button("Cancel", close, "Esc"),
        other && button(other[1], () => open({ ...proposal, action: other[0] }, word), "T", "switch"),
        h("input.remark.grow", { placeholder: "Note", ariaLabel: "Note" }),
      ),
    );
    element.hidden = false;
    element.scrollIntoView({ block: "nearest" });
    desk.focus();
    amend({});
  }

  function close() {
    if (element.contains(element.getRootNode().activeElement)) desk.focus();
    proposal = previewed = null;
    element.hidden = true;
  }

  function save() {
    if (!previewed) return;
    source = element.querySelector(".source")?.value ?? source;
    const decision = { ...previewed, source, note: element.querySelector(".remark").value };
    close();
    desk.act("save", decision);
  }

  return { element, open, amend, close, save, isOpen: () => proposal !== null };
}
