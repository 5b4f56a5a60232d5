// The desk as a page of its own, which talks to desk/server.py.
import { Desk } from "./desk.js";

const served = new Desk(async (message) => {
  const answer = await fetch(`ask${location.search}`, { method: "POST", body: JSON.stringify(message) });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.json();
});
document.querySelector("main")?.append(served.root);
addEventListener(
  "beforeunload",
  (event) => (served.link.saving || served.turns.keysWaiting > 0) && event.preventDefault(),
);
served.start(document);
served.focus();
