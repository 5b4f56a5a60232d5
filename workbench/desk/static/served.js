// The desk as a page of its own, which talks to desk/handlers.py.
import { Desk } from "./desk.js";
import { TurnedAway } from "./link.js";

const SERVER_ERROR = 500;

const desk = new Desk(async (message) => {
  const path = message.request === "poll" ? "poll" : "ask";
  // A hub redirects to its sign-in page, which is no answer.
  const answer = await fetch(path + location.search, {
    method: "POST",
    body: JSON.stringify(message),
    redirect: "manual",
  });
  if (answer.ok) return answer.json();
  if (answer.status < SERVER_ERROR) throw new TurnedAway();
  throw new Error(answer.statusText);
});
document.querySelector("main")?.append(desk.root);
addEventListener("beforeunload", (event) => {
  if (desk.link.saving || desk.turns.keysWaiting > 0) event.preventDefault();
});
desk.start(document);
desk.focus();
