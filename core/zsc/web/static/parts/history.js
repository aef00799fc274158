// Who answered what, and when. Any answer can be undone here.

import { button, count, h, region, when } from "../dom.js";
import { fetched } from "./needs.js";

const VERBS = { taught: "taught", chat: "answered", checked: "checked", coded: "coded" };

export const authorOf = ({ author, kind }) => author || (kind === "chat" ? "A chat model" : "You");

export function historyCard(page) {
  const line = (act) => h(`li${act.undone === null ? "" : ".undone"}`, {},
    h("div", {},
      h("p.clipped", { dir: "auto" }, act.count > 1 ? count(act.count, "answer") : [h("strong", {}, act.classes.join(", ") || "Skipped"), ` ${act.text}`]),
      h("small", {}, `${authorOf(act)} ${VERBS[act.kind]} this`, act.time && `, ${when(act.time)}`, act.undone !== null && `. ${act.undone} undid it`)),
    act.undone === null && button("Undo", () => page.change("POST", `answers/${act.number}/undo`, { author: page.author, whole: true }), "plain",
      { id: `undo-${act.number}`, "aria-label": `Undo ${act.count > 1 ? count(act.count, "answer") : act.text.slice(0, 60)}` }));
  const list = region((acts) => (acts.length ? h("ul.list.history", {}, acts.map(line)) : h("p.quiet", {}, "There are no answers yet.")));
  const want = fetched(page, "history", list.show);
  const element = h("details.card", { ontoggle: () => element.update(page.state) }, h("summary", {}, "The latest answers"), list);
  element.update = (state) => element.open && state?.results && want(state.results.version);
  return element;
}
