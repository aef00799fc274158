// One text at a time, with the next ones fetched ahead. A text goes only once its answer is on disk.

import { button, empty, fill, h, speak } from "../dom.js";
import { picker } from "./picker.js";

const FETCH_BELOW = 4;

// `path` is "answers" or "checks", and `choicesIn` gives the classes to offer.
export function questions(page, { path, canSkip, choicesIn, whenDone }) {
  let ahead = [], current = null, busy = false, offered = "", version, fetches = 0;
  const answered = new Set();
  const given = [];
  const text = h("p.text", { dir: "auto", tabIndex: 0 });
  const where = h("span.quiet");
  const last = h("span.quiet.last");
  const choose = picker(send);
  const undoButton = button([h("kbd", {}, "←"), "Undo"], undo, "plain", { "aria-label": "Undo", "aria-keyshortcuts": "ArrowLeft" });
  const skip = canSkip && button([h("kbd", {}, "→"), "Skip"], () => send([]), "plain", { "aria-label": "Skip", "aria-keyshortcuts": "ArrowRight" });
  const asking = h("div.stack", { hidden: true }, where, text, choose);
  const instead = h("div", {}, h("p.quiet", {}, "Fetching a text…"));
  const element = h("section.card.question", {}, asking, instead, h("div.actions.foot", {}, undoButton, skip, last));

  function show(question) {
    current = question;
    asking.hidden = !question;
    instead.hidden = Boolean(question);
    if (skip) skip.disabled = !question;
    if (!question) return fill(instead, empty("No texts are left", whenDone));
    fill(where, `Row ${(question.row + 1).toLocaleString("en")}`);
    fill(text, question.text).scrollTop = 0;
    offer();
    speak(question.text);
  }

  const offer = () => choose.offer(choicesIn(page.state), page.state, current?.likely);

  async function fetchAhead() {
    const asked = ++fetches;
    const found = await page.call("GET", `${path}/next`);
    if (asked === fetches || !ahead.length) ahead = found;
  }

  async function advance() {
    const open = () => (ahead = ahead.filter(({ row }) => !answered.has(row)));
    if (!open().length) await fetchAhead();
    show(open()[0] ?? null);
    if (ahead.length < FETCH_BELOW && current) fetchAhead().catch(page.fail);
  }

  async function once(action) {
    if (busy) return;
    busy = true;
    await page.attempt(() => action().finally(() => (busy = false)));
  }

  function send(classes) {
    if (!current) return;
    once(async () => {
      const { number } = await page.call("POST", path, { row: current.row, classes });
      given.push(number);
      answered.add(current.row);
      const names = choicesIn(page.state).filter((one) => classes.includes(one.number)).map((one) => one.name);
      fill(last, classes.length ? `Saved: ${names.join(", ")}` : "Skipped");
      await advance();
    });
  }

  function undo() {
    const number = given.at(-1) ?? page.state.last[path];
    if (!number) return;
    once(async () => {
      given.pop();
      const { question, last: before } = await page.call("DELETE", `${path}/${number}`);
      page.state.last[path] = before;
      fill(last, "Undone");
      if (!question) return;
      answered.delete(question.row);
      ahead = [question, ...(current ? [current] : []), ...ahead];
      show(question);
    });
  }

  function onKey(event) {
    const inAnotherField = event.target.closest("input, textarea, select") && !element.contains(event.target);
    if (inAnotherField || event.altKey || event.metaKey || event.ctrlKey) return;
    const move = { ArrowLeft: undo, ArrowRight: canSkip && (() => send([])) }[event.key];
    if (move && !choose.isTyping()) {
      if (!event.repeat) move();
    } else if (current) choose.key(event);
  }

  addEventListener("keydown", onKey);
  advance().catch(page.fail);
  return {
    element,
    update(state) {
      undoButton.disabled = !state.last[path];
      const choices = JSON.stringify([choicesIn(state), state.options]);
      if (choices !== offered) offer();
      // A model that has learnt again asks about other texts. The one on the screen stays.
      if (version && version !== state.results.version) fetchAhead().catch(page.fail);
      [offered, version] = [choices, state.results.version];
    },
    leave: () => removeEventListener("keydown", onKey),
  };
}
