// The table of labelled rows. The server searches and sorts, so only one page of it is ever here.

import { button, count, field, fill, h, percent, region, select, shownName, speak, when } from "../dom.js";
import { TONES, byName } from "./chart.js";
import { authorOf } from "./history.js";
import { picker } from "./picker.js";

const SHOWN = [["", "All rows"], ["0.8", "Under 80% sure"], ["0.5", "Under 50% sure"], ["answered", "Answered rows"]];
const COLUMNS = { row: "Row", text: "Text", label: "Class", confidence: "Confidence" };
const WORDS_SHOWN = 6;

let tables = 0;

// Shows the rows behind a figure, above the view that has it.
export function rowsDialog(page) {
  let rows = null;
  const element = h("dialog", { "aria-labelledby": "figure", onclose: () => (rows = null, fill(element)) });
  element.pick = (filter) => {
    const title = shownName(filter.label) + (filter.by ? `, where ${byName(filter.by)} is ${filter.value}` : "");
    rows = rowsTable(page, filter);
    fill(element, h("div.actions.apart", {}, h("h2", { id: "figure" }, title), button("Close", () => element.close())), rows).showModal();
    rows.update(page.state);
  };
  element.update = (state) => rows?.update(state);
  return element;
}

// Without a `filter` the user chooses, and the address keeps the choice for Back and for a reload.
export function rowsTable(page, filter) {
  const kept = filter ?? Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));
  const search = { words: "", label: "", show: "", sort: "row", ...kept, descending: kept.descending === "true", page: Number(kept.page ?? 0) };
  const id = `rows-${tables++}`;
  let asked = 0, version, opened = null, found, isWanted = false;

  const narrow = (name) => ({ target }) => (Object.assign(search, { [name]: target.value, page: 0 }), load());
  const words = h("input", { type: "search", maxLength: 200, value: search.words, oninput: narrow("words") });
  const labels = region((names) =>
    field("Class", select([["", "All classes"], ...names.map((name) => [name, shownName(name)]), ["(none)", "No label"]], search.label, { onchange: narrow("label") })));
  const head = region((sort, descending) => h("tr", {}, Object.entries(COLUMNS).map(([name, title]) =>
    h(`th.${name}`, { "aria-sort": name === sort ? (descending ? "descending" : "ascending") : null },
      button(title, () => sortBy(name), "sort", { id: `${id}-by-${name}` })))), "thead");
  const body = region((rows) => rows.map(line), "tbody");
  const stale = button("Show the new labels", () => load(), "plain", { hidden: true });
  const total = h("span.quiet.found");
  const turner = (text, by) => button(text, () => (search.page += by, load().then(() => element.scrollIntoView())));
  const [previous, next] = [turner("Previous", -1), turner("Next", 1)];

  function sortBy(sort) {
    Object.assign(search, { descending: sort === search.sort && !search.descending, sort, page: 0 });
    load();
  }

  async function load(quietly = false) {
    const own = ++asked, query = new URLSearchParams(search);
    // A request that takes the place of the user's own is theirs too.
    isWanted ||= !quietly;
    if (!filter && !quietly) history.replaceState(null, "", `${location.hash.split("?")[0]}?${query}`);
    const reply = await page.call("GET", `rows?${query}`).catch(page.fail);
    if (own !== asked || !reply || (opened && !isWanted)) return;
    close();
    [found, search.page, stale.hidden] = [reply, reply.page, true];
    head.show(search.sort, search.descending);
    body.show(found.rows);
    fill(total, found.found ? `${count(found.found, "row")}, page ${found.page + 1} of ${found.pages.toLocaleString("en")}` : "No row matches. Try fewer words, or another filter.");
    [previous.disabled, next.disabled] = [!found.page, found.page + 1 >= found.pages];
    if (isWanted) speak(`${count(found.found, "row")} found.`);
    isWanted = false;
  }

  function line(row) {
    const names = row.labels.map((label, at) => h(`span.tag${row.sentiments[at] ? `.${row.sentiments[at]}` : ""}`, {}, label, row.sentiments[at] && h("small", {}, ` ${row.sentiments[at]}`)));
    const more = { id: `${id}-${row.row}`, "aria-expanded": false, title: "Explain or correct this row" };
    return h("tr", {},
      h("td.row", {}, row.place),
      h("td.text", {}, h("div", { dir: "auto" }, marked(row, search.label)), h("small.clipped", {}, row.cells.map(([name, cell]) => h("span", {}, h("i", {}, `${name} `), cell)))),
      h("td.label", {}, row.text.trim() ? button(names.length ? names : h("span.tag", {}, "No label"), (event) => toggle(row, event.currentTarget), "tags", more) : h("span.quiet", {}, "Empty")),
      h("td.confidence", {}, row.answer ? h(`span.${row.answer.kind === "chat" ? "quiet" : "answered"}`, {}, authorOf(row.answer)) : row.confidence && percent(Math.min(row.confidence, 0.99))));
  }

  function close() {
    opened?.detail.remove();
    opened?.opener.setAttribute("aria-expanded", false);
    opened = null;
  }

  function toggle(row, opener) {
    const wasOpen = opened?.opener === opener;
    close();
    if (wasOpen) return opener.focus();
    const reasons = h("div.reasons", { role: "status" }, h("span.quiet", {}, "Finding the words that drove it…"));
    const choose = picker(({ classes, tones }) => amend(row, opener, "answers", { kind: "taught", row: row.row, id: row.id, classes, tones }));
    choose.offer(page.state.choices, page.state, row);
    const onkeydown = (event) => (event.key === "Escape" ? (event.preventDefault(), toggle(row, opener)) : choose.key(event));
    const panel = h("div.stack", { tabIndex: -1, onkeydown }, reasons, h("h3", {}, "Give the right class"), choose);
    opened = { opener, detail: h("tr.detail", {}, h("td", { colSpan: 4 }, panel)) };
    opener.setAttribute("aria-expanded", true);
    opener.closest("tr").after(opened.detail);
    panel.focus();
    if (row.answer) {
      const undo = button("Undo this answer", () => amend(row, opener, `answers/${row.answer.number}/undo`, {}), "plain");
      return fill(reasons, `${authorOf(row.answer)} gave this answer`, row.answer.time && `, ${when(row.answer.time)}`, ".", undo);
    }
    page.call("GET", `rows/${row.row}/reasons`).then(({ words }) => fill(reasons, reasonsFor(words)), (error) => fill(reasons, error.message));
  }

  // The row stays where it is, even if the filter would no longer find it.
  function amend(row, opener, path, given) {
    page.attempt(async () => {
      await page.call("POST", path, { ...given, author: page.author });
      const { rows: [now] } = await page.call("GET", `rows?only=${row.row}`);
      close();
      opener.focus();
      found.rows = found.rows.map((one) => (one.id === now.id ? { ...now, row: one.row, place: one.place, cells: one.cells } : one));
      body.show(found.rows);
      speak("Saved.");
    });
  }

  const element = h("div.stack", {},
    h("div.filters", {}, field("Search", words), !filter && labels, field("Show", select(SHOWN, search.show, { onchange: narrow("show") }))),
    h("table.rows", {}, head, body), h("div.actions.foot", {}, total, stale, previous, next));
  element.update = (state) => {
    labels.show(state.choices.flatMap(({ name }) => [name, ...(state.options.sentiment ? TONES : []).map((tone) => `${name}=${tone}`)]));
    if (version === state.results.model || opened) return;
    // New labels may change which rows are found, and their order. Then they wait until the user asks for them.
    const stays = !version || (!search.label && !search.show && ["row", "text"].includes(search.sort));
    version = state.results.model;
    if (stays) load(true);
    else stale.hidden = false;
  };
  return element;
}

// The text with each label's passage marked in the colour of its tone, or only that of the label that is `wanted`.
function marked({ text, labels, passages, sentiments }, wanted) {
  const own = labels.findIndex((label, at) => [label, `${label}=${sentiments[at]}`].includes(wanted));
  const places = passages.map((passage, at) => [text.indexOf(passage), passage, at]).filter(([start, , at]) => start >= 0 && (own < 0 || at === own));
  let done = 0;
  const pieces = places.sort(([a], [b]) => a - b).flatMap(([start, passage, at]) => start < done ? [] :
    [folded(text.slice(done, start)), ((done = start + passage.length), h(`mark.${sentiments[at]}`, { title: `${labels[at]}: ${sentiments[at]}` }, passage))]);
  return [pieces, text.slice(done)];
}

// A long stretch before a passage would push it out of sight, so all but its end waits until the row is opened.
const folded = (text) => (text.length < 90 ? text : [h("span.folded", {}, h("span", {}, text.replace(/\S*[^]{40}$/, ""))), text.match(/\S*[^]{40}$/)[0]]);

function reasonsFor(words) {
  const strongest = words.filter(({ weight }) => weight >= Math.max(0.0005, words[0].weight / 5)).slice(0, WORDS_SHOWN);
  if (!strongest.length) return "No single word decides it: the confidence stays the same without any one of them.";
  return [h("span.quiet", {}, "The words that count most:"), strongest.map(({ text }) => h("mark", {}, text))];
}
