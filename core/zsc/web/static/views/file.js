// Step 1: choose a file, and say where its texts are.

import { call } from "../api.js";
import { button, card, count, field, fill, h, heading, note, region, select } from "../dom.js";

const MOST_BYTES = 1e9;
const ENCODINGS = [
  ["", "UTF-8 (usual)"], ["cp1252", "Western Europe (Windows)"], ["cp1250", "Central Europe (Windows)"],
  ["cp1251", "Cyrillic (Windows)"], ["mac_roman", "Western Europe (Mac)"], ["cp932", "Japanese"],
  ["gb18030", "Chinese"], ["cp949", "Korean"], ["utf-16-le", "UTF-16"],
];
const FORMATS = [["", "Let zsc choose"], ["csv", "A table"], ["lines", "One text on each line"], ["json", "JSON"]];
const HEADERS = [["", "Let zsc find them"], ["0", "None"], ["1", "1 row"], ["2", "2 rows"], ["3", "3 rows"]];

export default function (page) {
  const waiting = h("p.quiet", { role: "status" });

  async function open(message, action) {
    fill(waiting, message);
    await page.attempt(async () => {
      const { key } = await action();
      await call("GET", `workspaces/${key}`);
      page.go("file", key);
    });
    fill(waiting);
  }

  function upload(files) {
    const [file] = files;
    if (!file) return;
    if (files.length > 1) return page.fail(new Error("Drop one file at a time."));
    if (file.size > MOST_BYTES) return page.fail(new Error(`${file.name} is over the page's limit of 1 GB.`));
    open(`Reading ${file.name}…`, async () => {
      await file.slice(0, 1).arrayBuffer().catch(() => {
        throw new Error(`${file.name} is a folder, or cannot be read. For a folder of text files, run “zsc open FOLDER”.`);
      });
      return call("POST", `upload?${new URLSearchParams({ name: file.name })}`, file);
    });
  }

  const chooser = h("input", { type: "file", hidden: true, onchange: () => (upload([...chooser.files]), (chooser.value = "")) });
  const zone = h(`section.drop${page.state ? ".small" : ""}`,
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => (zone.classList.remove("over"), upload([...event.dataTransfer.files])),
    },
    h("h2", {}, page.state ? "Drop another file here" : "Drop a file here"),
    h("p.quiet", {}, "Excel, CSV, TSV, JSON, Parquet, SPSS, or plain text with one text on each line"),
    h("div.actions", {},
      button("Choose a file", () => chooser.click(), page.state ? "" : "primary"),
      button("Try a sample", () => open("Opening the sample…", () => call("POST", "sample")))),
    chooser, waiting);

  const preview = region((file) => file && previewOf(page, file));
  const earlier = region((all) => all.length > 0 && card("Your files",
    h("ul.list", {}, all.map(({ key, name, used }) => h("li", {},
      h("a", { href: `#/${key}/` }, name),
      h("span.quiet", {}, key === page.key ? "Open now" : new Date(1000 * used).toLocaleDateString("en", { dateStyle: "medium" })),
      button("Delete", () => remove(key, name), "plain", { "aria-label": `Delete the work on ${name}` }))))));

  const list = () => call("GET", "workspaces").then(earlier.show, page.fail);

  async function remove(key, name) {
    if (!confirm(`Delete the classes, answers and results for ${name}? Your own copy of the file is not touched.`)) return;
    await call("DELETE", `workspaces/${key}`).then(() => (key === page.key ? page.go("file", "") : list()), page.fail);
  }

  list();
  const head = page.state
    ? heading("Which column holds the texts?", "Check the first rows. If you tick several columns, zsc reads them as one text.")
    : heading("Start with a file of texts", "zsc sorts tickets, survey answers and other texts into classes that you name. The file stays on this computer.");
  let revealed = false;
  function update(state) {
    preview.show(state?.file);
    const chosen = preview.querySelector("th.chosen");
    if (!chosen || revealed) return;
    // In a wide table, the column that zsc chose may be out of sight.
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
    revealed = true;
  }
  return { element: h("div.stack", {}, head, preview, zone, earlier), update };
}

function previewOf(page, file) {
  const { reading, text_columns: chosen } = file;
  const read = (change) => page.change("PUT", "reading", { ...reading, confirmed: false, ...change });
  const setting = (label, options, name, parse) =>
    field(label, select(options, String(reading[name] ?? ""), {
      id: `reading-${name}`,
      onchange: ({ target }) => read({ [name]: target.value === "" ? null : parse(target.value), text_columns: [] }),
    }));
  const tick = (name, place) => h("input", {
    type: "checkbox", id: `column-${place}`, checked: chosen.includes(name),
    onclick(event) {
      const text_columns = file.columns.filter((one) => (one === name ? event.target.checked : chosen.includes(one)));
      if (text_columns.length) return read({ text_columns });
      event.preventDefault();
      page.fail(new Error("zsc needs at least one column. Tick the right one first, and then untick this one."));
    },
  });
  const cell = (tag, place, ...children) => h(`${tag}${chosen.includes(file.columns[place]) ? ".chosen" : ""}`, { dir: "auto" }, children);
  const isSheet = !/\.(json|jsonl|ndjson|parquet|z?sav)$/i.test(file.name);
  const isText = !/\.(xls[xm]|parquet|z?sav)$/i.test(file.name);
  const isUnnamed = !/\.(csv|tsv|tab|xls[xm]|json|jsonl|ndjson|parquet|z?sav|eml)$/i.test(file.name);
  const next = async () => (await read({ text_columns: chosen, confirmed: true })) && page.go("classes");

  return card(file.rows ? `${file.name} has ${count(file.rows, "row")}` : file.name,
    file.problem && note(file.problem, file.columns.length ? "warning" : "error"),
    file.columns.length > 0 && !chosen.length && file.problem && h("p", {}, "Tick the column that holds the texts."),
    file.taken_over && !file.ready && note("You have worked on a file of this name before. Its classes are here too, and so are your answers for the texts that both files have."),
    file.notes.map((text) => note(text)),
    file.columns.length > 0 && h("div.wide", { tabIndex: 0, role: "group", "aria-label": "The first rows" }, h("table.preview", {},
      h("thead", {}, h("tr", {}, file.columns.map((name, place) => cell("th", place, h("label.tick", {}, tick(name, place), name))))),
      h("tbody", {}, file.first_rows.map((row) => h("tr", {}, row.map((text, place) => cell("td", place, h("div", {}, text)))))))),
    h("div.filters", {},
      file.sheets.length > 1 && setting("Sheet", [["", "Let zsc choose"], ...file.sheets.map((name) => [name, name])], "sheet", String),
      isUnnamed && setting("Format", FORMATS, "format", String),
      isSheet && setting("Header rows", HEADERS, "header_rows", Number),
      isText && setting("Encoding", ENCODINGS, "encoding", String)),
    h("div.actions.next", {}, button("Next: name the classes", next, "primary", { id: "confirm", disabled: !file.rows })));
}
