// The table of labelled rows. The server searches and sorts, so only one page of it is ever here.

import { button, count, field, fill, h, percent, region, select, speak } from "../dom.js";
import { picker } from "./picker.js";

const SHOWN = [
  ["{}", "All rows"],
  ['{"below":0.8}', "Under 80% sure"],
  ['{"below":0.5}', "Under 50% sure"],
  ['{"answered":true}', "Answered rows"],
];
const COLUMNS = { row: "Row", text: "Text", label: "Class", confidence: "Confidence" };
const WORDS_SHOWN = 6;

export function rowsTable(page) {
  const search = { words: "", sort: "row", descending: false, page: 0 };
  let label = "all", shown = {}, asked = 0, version, opened = null, found;

  const narrow = (change) => (event) => (change(event.target.value), (search.page = 0), load());
  const words = h("input", { type: "search", maxLength: 200, oninput: narrow((value) => (search.words = value)) });
  const labels = region((names) => {
    const options = [["all", "All classes"], ...names.map((name) => [`=${name}`, name]), ["=", "No label"]];
    return field("Class", select(options, label, { onchange: narrow((value) => (label = value)) }));
  });
  const sureness = select(SHOWN, "{}", { onchange: narrow((value) => (shown = JSON.parse(value))) });
  const head = region((sort, descending) => h("tr", {}, Object.entries(COLUMNS).map(([name, title]) =>
    h(`th.${name}`, { "aria-sort": name === sort ? (descending ? "descending" : "ascending") : null },
      button(title, () => sortBy(name), "sort", { id: `sort-${name}` })))), "thead");
  const body = region((rows) => rows.map(line), "tbody");
  const foot = region((total, at, pages) => [
    h("span.quiet.found", {}, total ? `${count(total, "row")}, page ${at + 1} of ${pages.toLocaleString("en")}` : "No row matches. Try fewer words, or another filter."),
    button("Previous", () => turn(-1), "", { id: "previous", disabled: !at }),
    button("Next", () => turn(1), "", { id: "next", disabled: at + 1 >= pages }),
  ], "div.actions.foot");

  function sortBy(sort) {
    Object.assign(search, { descending: sort === search.sort && !search.descending, sort, page: 0 });
    load();
  }

  async function turn(by) {
    search.page += by;
    await load();
    element.scrollIntoView();
  }

  async function load(quietly = false) {
    const own = ++asked;
    const query = new URLSearchParams({ ...search, ...shown, ...(label !== "all" && { label: label.slice(1) }) });
    const reply = await page.call("GET", `rows?${query}`).catch(page.fail);
    if (own !== asked || !reply) return;
    close();
    [found, search.page] = [reply, reply.page];
    head.show(search.sort, search.descending);
    body.show(found.rows);
    foot.show(found.found, found.page, found.pages);
    if (!quietly) speak(`${count(found.found, "row")} found.`);
  }

  function line(row) {
    const name = row.labels.join(", ") || "No label";
    const more = { id: `row-${row.row}`, "aria-expanded": false, "aria-label": `${name}. Explain or correct row ${row.row + 1}` };
    return h("tr", {},
      h("td.row", {}, row.row + 1),
      h("td.text", { dir: "auto" }, h("div", {}, row.text)),
      h("td.label", {}, row.text.trim() ? button(name, (event) => toggle(row, event.target), "tag", more) : h("span.quiet", {}, "Empty")),
      h("td.confidence", {}, row.confidence === 1 ? h("span.answered", {}, "Answered") : row.confidence && percent(Math.min(row.confidence, 0.99))));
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
    const choose = picker((classes) => correct(row, classes, opener));
    choose.offer(page.state.choices, page.state, [], row.labels);
    const onkeydown = (event) => (event.key === "Escape" ? toggle(row, opener) : choose.key(event));
    const panel = h("div.stack", { tabIndex: -1, onkeydown }, h("h3", {}, "Why"), reasons, h("h3", {}, "Give the right class"), choose);
    opened = { opener, detail: h("tr.detail", {}, h("td", { colSpan: 4 }, panel)) };
    opener.setAttribute("aria-expanded", true);
    opener.closest("tr").after(opened.detail);
    panel.focus();
    if (row.confidence === 1) return fill(reasons, "This class was given as an answer.");
    page.call("GET", `rows/${row.row}/reasons`).then(
      ({ words }) => fill(reasons, reasonsFor(words)),
      (error) => fill(reasons, error.message),
    );
  }

  function correct(row, classes, opener) {
    page.attempt(async () => {
      await page.call("POST", "answers", { row: row.row, classes });
      const names = page.state.choices.filter(({ number }) => classes.includes(number)).map(({ name }) => name);
      close();
      opener.focus();
      found.rows = found.rows.map((one) => (one.text === row.text ? { ...one, labels: names, confidence: 1 } : one));
      body.show(found.rows);
      speak(`Saved: ${names.join(", ")}.`);
    });
  }

  const element = h("section.card", {}, h("h2", {}, "Rows"),
    h("p.quiet", {}, "Choose a row's class to see its reasons, or to correct it."),
    h("div.filters", {}, field("Search", words), labels, field("Show", sureness)),
    h("table.rows", {}, head, body), foot);
  element.update = (state) => {
    labels.show(state.choices.map(({ name }) => name));
    // The rows must not move while one of them is being corrected.
    if (version === state.results.version || opened) return;
    version = state.results.version;
    load(true);
  };
  return element;
}

function reasonsFor(words) {
  const strongest = words.filter(({ weight }) => weight >= Math.max(0.0005, words[0].weight / 5)).slice(0, WORDS_SHOWN);
  if (!strongest.length) return "No single word decides it: the confidence stays the same without any one of them.";
  return [h("span.quiet", {}, "The words that count most:"), strongest.map(({ text }) => h("mark", {}, text))];
}
