// One text at a time, with the next ones fetched ahead. A text goes only once its answer is on disk.

import { button, empty, fill, h, speak } from "../dom.js";
import { picker, withNone } from "./picker.js";

const FETCH_BELOW = 5;

// `kind` is "taught", "checked" or "coded". Each tab gets rows of its own, and its Undo takes back only its own answers.
export function questions(page, kind, whenDone) {
  let ahead = [], current = null, busy = false, offered = "", version, fetches = 0;
  const answered = new Set();
  const choicesIn = kind === "taught" ? (state) => state.choices : withNone;
  const stack = `${page.path(kind)} ${kind === "coded" ? page.author : ""}`;
  const given = JSON.parse(sessionStorage[stack] ?? "[]");
  const text = h("p.text", { dir: "auto", tabIndex: 0 });
  const where = h("span.quiet");
  const last = h("span.quiet.last");
  const choose = picker(send);
  const key = (sign) => h("kbd", { "aria-hidden": true }, sign);
  const undoButton = button([key("←"), "Undo"], undo, "plain", { "aria-keyshortcuts": "ArrowLeft", disabled: !given.length });
  const skip = kind !== "checked" && button([key("→"), "Skip"], () => send({ classes: [] }), "plain", { "aria-keyshortcuts": "ArrowRight" });
  const reading = h("div.reading", { hidden: true }, text);
  const instead = h("div", {}, h("p.quiet", {}, "Fetching a text…"));
  const element = h("section.card.question", {}, h("div.actions.bar-above", {}, where, last, undoButton, skip), reading, choose, instead);
  choose.hidden = true;

  function show(question) {
    current = question;
    reading.hidden = choose.hidden = where.hidden = !question;
    instead.hidden = Boolean(question);
    if (skip) skip.disabled = !question;
    if (!question) return fill(instead, empty("No texts are left", whenDone));
    fill(where, question.place.includes("row") ? question.place : `Row ${question.place}`);
    fill(text, question.text.replace(/\n\s*\n/g, "\n")).scrollTop = 0;
    offer();
    speak(question.text);
  }

  const offer = () => page.state?.choices && choose.offer(choicesIn(page.state), page.state, current ?? {});

  async function fetchAhead() {
    const asked = ++fetches, known = [...answered];
    const found = await page.call("GET", `next/${kind}?${new URLSearchParams({ tab: page.tab, author: page.author })}`);
    if (asked !== fetches && ahead.length) return;
    ahead = found.filter(({ row }) => !answered.has(row) || known.includes(row));
    for (const row of known) answered.delete(row);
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
    await page.attempt(() => action().finally(() => {
      [busy, undoButton.disabled, sessionStorage[stack]] = [false, !given.length, JSON.stringify(given)];
    }));
  }

  function send({ classes, tones, names }) {
    if (!current) return;
    once(async () => {
      const { row, id } = current;
      given.push(await page.call("POST", "answers", { kind, row, id, classes, tones, author: page.author }));
      answered.add(row);
      fill(last, classes.length ? `Saved: ${names.join(", ")}` : "Skipped");
      await advance();
    });
  }

  function undo() {
    if (!given.length) return;
    once(async () => {
      const question = await page.call("POST", `answers/${given.pop()}/undo`, { author: page.author });
      fill(last, "Undone");
      if (!question) return;
      answered.delete(question.row);
      ahead = [question, ...(current ? [current] : []), ...ahead];
      show(question);
    });
  }

  function onKey(event) {
    const elsewhere = event.target.closest("input, textarea, select, dialog, table") && !element.contains(event.target);
    if (elsewhere || !element.checkVisibility() || event.altKey || event.metaKey || event.ctrlKey) return;
    const move = { ArrowLeft: undo, ArrowRight: skip && (() => send({ classes: [] })) }[event.key];
    if (move && !choose.isTyping()) {
      if (!event.repeat) move();
    } else if (current) choose.key(event);
  }

  addEventListener("keydown", onKey);
  once(advance);
  return {
    element,
    // With a new `source`, there may be other texts to ask about. The one on the screen stays.
    update(state, source = state.results.model) {
      const choices = JSON.stringify([choicesIn(state), state.options]);
      if (choices !== offered) offer();
      if (version && version !== source) current ? fetchAhead().catch(page.fail) : once(advance);
      [offered, version] = [choices, source];
    },
    leave: () => removeEventListener("keydown", onKey),
  };
}
