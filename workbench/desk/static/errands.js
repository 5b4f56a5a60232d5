// Requests that decide nothing, and files on their way in or out. The keys stay live while they run.
import { h } from "./elements.js";

const LARGEST_SHEET = 20_000_000;

/** @param {import("./desk.js").Desk} desk @param {string} request */
export async function errand(desk, request, values = {}) {
  desk.say("Working…");
  /** @type {{message?: string, name?: string, content: string, error?: string}} */
  const answer = await desk.ask(request, values);
  desk.say(answer.error ?? answer.message, Boolean(answer.error));
  if (!answer.name) return;
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(answer.content), (letter) => letter.charCodeAt(0))]));
  h("a", { href, download: answer.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** @param {import("./desk.js").Desk} desk @param {File} file */
export async function upload(desk, file) {
  if (file.size > LARGEST_SHEET) return desk.stop(`A sheet can be ${LARGEST_SHEET / 1e6} MB at most. Split it.`);
  const reader = new FileReader();
  await new Promise((done) => (reader.onloadend = done, reader.readAsDataURL(file)));
  const content = String(reader.result).split(",")[1] ?? "";
  desk.draft.open({ action: "sheet", name: file.name, content }, `Apply ${file.name}?`, desk.state.version);
}
