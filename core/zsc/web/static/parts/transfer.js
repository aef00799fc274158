// Files that come from the user, and files that go to them.

import { call, download } from "../api.js";
import { button, fill, h } from "../dom.js";

const MOST_BYTES = 1e9;

export async function upload(path, file, query = {}) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over the page's limit of 1 GB. Split it into waves.`);
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${file.name} is a folder, or cannot be read. For a folder of text files, start zsc with “zsc open FOLDER”.`);
  });
  return call("POST", `${path}?${new URLSearchParams({ name: file.name, ...query })}`, file);
}

// `take` gets the files that were dropped or chosen.
export function dropZone(page, { title, lead, choose, kind = "", actions }, take) {
  const waiting = h("p.quiet", { role: "status" });
  async function receive(files) {
    if (!files.length) return;
    fill(waiting, `Reading ${files.map(({ name }) => name).join(", ")}…`);
    await page.attempt(() => take(files));
    fill(waiting);
  }
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange: () => (receive([...chooser.files]), (chooser.value = "")) });
  const zone = h(`div.drop${kind ? "" : ".small"}`,
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => (zone.classList.remove("over"), receive([...event.dataTransfer.files])),
    },
    h("div", {}, h("strong", {}, title), h("p.quiet", {}, lead), waiting),
    h("div.actions", {}, button(choose, () => chooser.click(), kind), actions), chooser);
  return zone;
}

// `what` is the export's name, or a function that gives it.
export function downloader(page, text, what, kind = "", wait = "Preparing…") {
  const status = h("span.quiet", { role: "status" });
  let busy = false;
  async function get() {
    if (busy) return;
    busy = true;
    fill(status, wait);
    const path = page.path(`exports/${typeof what === "string" ? what : what()}`);
    if (!(await page.attempt(async () => fill(status, `Downloaded ${await download(path)}.`)))) fill(status);
    busy = false;
  }
  return h("span.actions", {}, button(text, get, kind), status);
}
