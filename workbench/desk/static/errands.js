// Requests that decide nothing, and files on their way in or out. The keys stay live while they run.
import { LOOSE } from "./drafts.js";

const LARGEST_SHEET = 20_000_000;
const DOWNLOAD_TIME = 60_000;

/** @param {Desk} desk @param {string} request */
export async function errand(desk, request, values = {}) {
  desk.say("Working…");
  /** @type {Answer<{message: string, name?: string, content: string}>} */
  const answer = await desk.ask(request, values);
  if (answer.error) return desk.warn(answer.error);
  if (answer.name) download(answer.name, answer.content);
  desk.say(answer.message);
}

/** @param {string} name @param {string} content in base 64 */
function download(name, content) {
  const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}

/** @param {Desk} desk @param {File} file */
export async function upload(desk, file) {
  if (file.size > LARGEST_SHEET) return desk.stop(`A sheet can be ${LARGEST_SHEET / 1e6} MB at most. Split it.`);
  const reader = new FileReader();
  await new Promise((done) => {
    reader.onloadend = done;
    reader.readAsDataURL(file);
  });
  const [, content = ""] = String(reader.result).split(",");
  /** @type {Answer<{upload: string}>} */
  const held = await desk.ask("upload", { name: file.name, content, modified: file.lastModified / 1000 });
  if (held.error) return desk.stop(held.error);
  const asked = { action: "sheet", key: held.upload };
  desk.drafts.open(LOOSE, { asked, title: `Apply ${file.name}?`, subject: "", rows: [], version: desk.list.version });
}
