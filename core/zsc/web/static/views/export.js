// Take the labels, the table, the report, the model and the commands.

import { button, card, field, fill, h, heading, region, select, speak } from "../dom.js";
import { fetched, lagNote, withResults } from "../parts/needs.js";
import { downloader } from "../parts/transfer.js";

const FORMATS = { xlsx: "Excel", xlsm: "Excel with macros", csv: "CSV", tsv: "TSV", json: "JSON", jsonl: "JSON Lines", parquet: "Parquet", sav: "SPSS" };

export default function (page) {
  const head = heading("Export", "Your own files are never changed. You can come back and export again at any time.");
  return withResults(page, head, () => {
    const lag = lagNote(page);
    const cards = region((choices) => cardsFor(page, choices));
    const want = fetched(page, "exports", cards.show);
    return { element: h("div.stack", {}, cards, lag), update: (state) => (lag.update(state), want(state.results.version)) };
  });
}

function cardsFor(page, { formats, commands }) {
  const { project, options } = page.state, asked = project.questions.find(({ number }) => number === page.question);
  const waves = project.waves.filter(({ number }) => asked.waves[number]);
  const wave = select(waves.map(({ number, name }) => [number, name]), waves.at(-1).number);
  const format = select(formats.map((name) => [name, FORMATS[name]]), formats[0]);
  const copy = ({ target }) => navigator.clipboard.writeText(commands.join("\n")).then(() => (fill(target, "Copied"), speak("Copied.")), page.fail);
  return [
    h("div.columns", {},
      card("Your file, labelled",
        h("p", {}, "It has all your rows and columns, and each question's class and confidence. A row that you taught or checked has your answer."),
        h("div.filters", {}, waves.length > 1 && field("Wave", wave), field("Format", format)),
        downloader(page, "Download the file", () => `${format.value}?wave=${wave.value}`, "primary"),
        options.sentiment && downloader(page, "Download its passages", () => `passages?wave=${wave.value}`)),
      card("To share",
        h("p", {}, "The workbook has the table as you laid it out. The report is one page from which to judge the labels. Both quote your texts."),
        downloader(page, "Download the workbook", "workbook"),
        downloader(page, "Download the report", "report", "", "Preparing, which can take a minute or two…"))),
    card("The same in a terminal",
      h("p", {}, "Unpack your classes and answers beside your files, and run these commands there. That download can hold copies of your rows. The model alone labels new files with ", h("code", {}, "zsc predict model FILE"), "."),
      h("pre", {}, commands.map((line) => h("div", {}, line.split(" ").map((word, place) => [place > 0 && " ", h("span", {}, word)])))),
      h("div.actions", {}, button("Copy the commands", copy), downloader(page, "Download classes and answers", "run"), downloader(page, "Download the model", "model"))),
  ];
}
