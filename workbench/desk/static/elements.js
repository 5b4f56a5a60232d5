// Builds an element. Strings become text nodes, so no label is ever read as markup.
function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "list") element.setAttribute(key, value);
    else element[key] = value;
  }
  fill(element, ...children);
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

function button(label, onclick, key = "", kind = "") {
  return h(kind ? `button.${kind}` : "button", { type: "button", onclick }, label, key && h("kbd", { ariaHidden: "true" }, key));
}

function counted(count, noun) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

// Sends a request to Python. The answer comes back under the same key, since several views may share one model.
function connect(model) {
  const waiting = new Map();
  const prefix = Math.random().toString(36).slice(2);
  let sent = 0;
  model.on("msg:custom", (answer, buffers) => {
    waiting.get(answer.key)?.({ ...answer, file: buffers?.[0] });
    waiting.delete(answer.key);
  });
  return (request, values = {}) =>
    new Promise((resolve) => {
      const key = `${prefix}${sent++}`;
      waiting.set(key, resolve);
      model.send({ key, request, arguments: values });
    });
}

// While one call is under way, only the last of the calls that follow is kept.
function latest(work) {
  let busy = false;
  let next = null;
  return async (...values) => {
    next = values;
    if (busy) return;
    busy = true;
    while (next) {
      const now = next;
      next = null;
      await work(...now);
    }
    busy = false;
  };
}
