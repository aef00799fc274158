// A project's files, which are its waves, and the columns that are its questions.

import { banner, button, card, count, field, h, heading, region, select, tick } from "../dom.js";
import { dropZone, upload } from "../parts/transfer.js";

const ENCODINGS = [
  ["", "UTF-8 (usual)"], ["cp1252", "Western Europe (Windows)"], ["cp1250", "Central Europe (Windows)"],
  ["cp1251", "Cyrillic (Windows)"], ["mac_roman", "Western Europe (Mac)"], ["cp932", "Japanese"],
  ["gb18030", "Chinese"], ["cp949", "Korean"], ["utf-16-le", "UTF-16"],
];
const FORMATS = [["", "Let zsc choose"], ["csv", "A table"], ["lines", "One text on each line"], ["json", "JSON"]];
const HEADERS = [["", "Let zsc find them"], ["0", "None"], ["1", "1 row"], ["2", "2 rows"], ["3", "3 rows"]];

export default function (page) {
  // `ticked` is null until the user has touched a box. The wave that is shown is the last, unless they choose another.
  let ticked = null, shown = null;
  const name = h("input", { maxLength: 200, value: page.state.project.name, onchange: () => page.change("PATCH", "/", { name: name.value }) });
  const joined = tick("Read the ticked columns as one text, such as a subject and a body");
  const notes = banner();
  const rename = (id, label, value, path) =>
    h("input.title", { id, value, maxLength: 200, "aria-label": label, onchange: ({ target }) => page.change("PATCH", path, { name: target.value }) });

  const waves = region((all, current) => h("ol.list", {}, all.map((wave, place) => h("li", {},
    rename(`wave-${wave.number}`, `The name of the wave from ${wave.file}`, wave.name, `/waves/${wave.number}`),
    h(`span.${wave.problem ? "failed" : "quiet"}`, {}, wave.problem ? "Cannot be read yet" : count(wave.rows, "row")),
    all.length > 1 && [
      button("Show", () => ((shown = wave.number), update(page.state)), "plain", { id: `show-${wave.number}`, "aria-pressed": wave.number === current, "aria-label": `Show ${wave.name}` }),
      button("↑", () => page.change("PATCH", `/waves/${wave.number}`, { earlier: true }), "plain", { id: `earlier-${wave.number}`, disabled: !place, "aria-label": `Make ${wave.name} earlier` }),
      button("Remove", () => confirm(`Remove ${wave.name} from the project? The answers for its texts are set aside.`) && page.change("DELETE", `/waves/${wave.number}`), "plain", { "aria-label": `Remove the wave ${wave.name}` }),
    ]))));
  const zone = dropZone(page, { title: "Add the next wave", lead: "Drop a later file here. The models label it at once.", choose: "Choose the next wave" }, async (files) => {
    for (const file of files) await upload("upload", file, { into: page.key });
    shown = null;
  });

  const questions = region((all, columns) => all.length ? h("ul.list", {}, all.map((one) => {
    const path = `/questions/${one.number}`;
    if (one.removed) return h("li", {}, h("span.quiet", {}, `${one.name} is removed.`), button("Bring back", () => page.change("PATCH", path, { removed: false }), "plain", { "aria-label": `Bring back ${one.name}` }));
    const unsettled = columns.filter(({ number }) => !one.waves[number] || one.elsewhere[number]);
    return h("li", {},
      rename(`question-${one.number}`, `The name of the question in ${one.columns.join(" + ")}`, one.name, path),
      button("Open", () => page.go("", one.number), "plain", { "aria-label": `Open ${one.name}` }),
      button("Remove", () => page.change("PATCH", path, { removed: true }), "plain", { "aria-label": `Remove the question ${one.name}` }),
      unsettled.map((wave) => field(`The column for ${one.name} in ${wave.name}`,
        select([["", "It was not asked"], ...wave.columns.map((own) => [own, own])], one.waves[wave.number]?.[0] ?? "", {
          id: `elsewhere-${one.number}-${wave.number}`,
          onchange: ({ target }) => page.change("PATCH", path, { elsewhere: { [wave.number]: target.value ? [target.value] : [] } }),
        }))));
  })) : h("p.quiet", {}, "There are none yet. Each column that you tick becomes a question, with its own classes, model and answers."));

  const preview = region((wave, chosen, taken) => previewOf(page, wave, chosen, taken, (columns) => ((ticked = columns), update(page.state))));
  const next = button("", async () => {
    const chosen = chosenIn(page.state);
    if (!chosen.length) return page.go("", page.state.project.questions.find(({ removed }) => !removed).number);
    const columns = joined.firstChild.checked ? [chosen] : chosen.map((one) => [one]);
    page.attempt(async () => page.go("classes", await page.call("POST", "/questions", { columns })));
  }, "primary");
  const head = heading("Files and questions", "Tick each column that holds open answers. A later file with the same columns is the next wave.");
  const waveIn = ({ project }) => project.waves.find(({ number }) => number === shown) ?? project.waves.at(-1);
  const chosenIn = (state) => (ticked ?? (state.project.questions.length ? [] : waveIn(state).suggested)).filter((one) => waveIn(state).columns.includes(one));

  let revealed = false;
  function update(state) {
    const { project } = state, wave = waveIn(state), chosen = chosenIn(state), live = project.questions.filter(({ removed }) => !removed);
    waves.show(project.waves, wave.number);
    questions.show(project.questions, project.waves.filter(({ problem }) => !problem).map(({ number, name, columns }) => ({ number, name, columns })));
    preview.show(wave, chosen, live.flatMap((one) => one.waves[wave.number] ?? []));
    const lacking = !wave.problem && live.find((one) => !one.waves[wave.number] && !one.elsewhere[wave.number]);
    notes.set([wave.problem, "error"], [lacking && `${wave.name} has no column for the question ${lacking.name}. Choose it under Questions.`, "warning"], ...wave.notes.map((text) => [text]));
    joined.hidden = chosen.length < 2;
    next.textContent = chosen.length || !live.length ? "Next: name the classes" : `Next: open ${live[0].name}`;
    next.disabled = chosen.length ? Boolean(wave.problem) : !live.length;
    // In a wide table, the texts may be out of sight.
    const longest = wave.first_rows.length && wave.columns.map((_, at) => wave.first_rows.reduce((sum, row) => sum + row[at].length, 0));
    const scroller = preview.querySelector(".wide");
    if (revealed || !scroller || !longest) return;
    const first = scroller.querySelector("th.chosen") ?? scroller.querySelectorAll("th")[longest.findIndex((own) => own > Math.max(...longest) / 4)];
    scroller.scrollLeft = (first?.offsetLeft ?? 0) - 160;
    revealed = true;
  }
  return {
    element: h("div.stack", {}, head, notes,
      h("section.card", {}, preview, h("div.actions.next", {}, joined, next)),
      h("div.columns", {}, card("Waves", waves, zone), card("Questions", questions, field("The project's name", name)))),
    update,
  };
}

function previewOf(page, wave, chosen, taken, choose) {
  const { reading, columns, file } = wave;
  const setting = (label, options, name, parse) =>
    field(label, select(options, String(reading[name] ?? ""), {
      id: `reading-${name}`,
      onchange: ({ target }) => page.change("PATCH", `/waves/${wave.number}`, { reading: { ...reading, [name]: target.value === "" ? null : parse(target.value) } }),
    }));
  const box = (name, place) => tick(name, {
    id: `column-${place}`, checked: chosen.includes(name),
    onclick: ({ target }) => choose(columns.filter((one) => (one === name ? target.checked : chosen.includes(one)))),
  });
  const cell = (tag, place, ...children) => h(`${tag}${[...chosen, ...taken].includes(columns[place]) ? ".chosen" : ""}`, { dir: "auto" }, children);
  const isSheet = !/\.(json|jsonl|ndjson|parquet|z?sav)$/i.test(file);
  const isText = !/\.(xls[xm]|parquet|z?sav)$/i.test(file);
  const isUnnamed = !/\.(csv|tsv|tab|xls[xm]|json|jsonl|ndjson|parquet|z?sav|eml)$/i.test(file);
  const scroller = h("div.wide", { id: "first-rows", tabIndex: 0, role: "group", "aria-label": "The first rows" }, h("table.preview", {},
    h("thead", {}, h("tr", {}, columns.map((name, place) => cell("th", place, box(name, place), taken.includes(name) && h("small", {}, "already a question"))))),
    h("tbody", {}, wave.first_rows.map((row) => h("tr", {}, row.map((text, place) => cell("td", place, h("div", {}, text))))))));
  // The table is drawn again at each tick, and must stay where the user has scrolled it.
  const left = document.getElementById("first-rows")?.scrollLeft;
  if (left) queueMicrotask(() => (scroller.scrollLeft = left));
  return [
    h("h2", {}, wave.rows ? `${file} has ${count(wave.rows, "row")}` : file),
    columns.length > 0 && scroller,
    h("div.filters", {},
      wave.sheets.length > 1 && setting("Sheet", [["", "Let zsc choose"], ...wave.sheets.map((name) => [name, name])], "sheet", String),
      isUnnamed && setting("Format", FORMATS, "format", String),
      isSheet && setting("Header rows", HEADERS, "header_rows", Number),
      isText && setting("Encoding", ENCODINGS, "encoding", String)),
  ];
}
