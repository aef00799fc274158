// Step 6: take the labels, the reports, the model and the command.

import { download } from "../api.js";
import { button, card, field, fill, h, heading, region, select, speak } from "../dom.js";
import { lagNote, withResults } from "../parts/needs.js";

const FORMATS = { xlsx: "Excel", xlsm: "Excel with macros", csv: "CSV", tsv: "TSV", json: "JSON", jsonl: "JSON Lines", parquet: "Parquet", sav: "SPSS" };

export default function (page) {
  const head = heading("Export", "Your own file is never changed. You can come back and export again at any time.");
  return withResults(page, head, () => {
    const lag = lagNote(page);
    const cards = region((...shown) => cardsFor(page, ...shown));
    let choices, fetchedFor;
    const draw = () => choices && cards.show(choices, page.state.checked > 0);
    return {
      element: h("div.stack", {}, lag, cards),
      update(state) {
        lag.update(state);
        draw();
        if (fetchedFor === (fetchedFor = state.results.version)) return;
        page.call("GET", "exports").then((found) => ((choices = found), draw()), page.fail);
      },
    };
  });
}

function cardsFor(page, { formats, command }, isChecked) {
  function getter(text, what, kind = "", wait = "Preparing…") {
    const status = h("span.quiet", { role: "status" });
    let busy = false;
    const get = async () => {
      if (busy) return;
      busy = true;
      fill(status, wait);
      const worked = await page.attempt(async () => fill(status, `Downloaded ${await download(page.path(`exports/${what()}`))}.`));
      if (!worked) fill(status);
      busy = false;
    };
    return h("div.actions", {}, button(text, get, kind), status);
  }

  const format = select(formats.map((name) => [name, FORMATS[name]]), formats[0]);
  const copy = ({ target }) => navigator.clipboard.writeText(command).then(() => (fill(target, "Copied"), speak("Copied.")), page.fail);
  return h("div.columns", {},
    card("Your file, labelled",
      h("p", {}, "It has all your rows and columns, with each row's class and confidence in two new columns."),
      field("Format", format), getter("Download the file", () => format.value, "primary")),
    card("Reports",
      h("p", {}, "Each is one page to share. The report quotes some of your texts, and the audit has only the checked figures."),
      getter("Download the report", () => "report", "", "Preparing, which can take a minute or two…"),
      isChecked ? getter("Download the audit", () => "audit") : h("p.quiet", {}, "The audit needs some rows from Check.")),
    card("The model",
      h("p", {}, "It labels new files without more teaching. Unpack it, and run ", h("code", {}, "zsc predict model FILE"), "."),
      getter("Download the model", () => "model")),
    card("Repeat this run",
      h("p", {}, "Unpack your classes and answers beside your file, and run this command there."),
      h("pre", {}, command.split(" ").map((word, place) => [place > 0 && " ", h("span", {}, word)])),
      h("div.actions", {}, button("Copy the command", copy), getter("Download classes and answers", () => "run"))));
}
