// Several people code the same texts. The page shows how far they agree, and they settle the rest.

import { button, card, count, field, fill, h, heading, note, percent, region, shownName } from "../dom.js";
import { signedChart } from "../parts/chart.js";
import { historyCard } from "../parts/history.js";
import { fetched, lagNote, withResults } from "../parts/needs.js";
import { picker } from "../parts/picker.js";
import { questions } from "../parts/questions.js";
import { downloader, dropZone, upload } from "../parts/transfer.js";

export default function (page) {
  const head = heading("Coders", "Two or more people code the same random texts, here or in a sheet. While they code, they see no other answers.");
  return withResults(page, head, () => {
    let asking = null, coder, changes = 0;
    const [lag, history] = [lagNote(page), historyCard(page)];
    const here = h("div.stack");
    const start = button("", () => (asking ? stop() : begin()), "primary");
    function begin() {
      [asking, coder] = [questions(page, "coded", "You have coded all of the texts. The next coder can now give their name."), page.author];
      fill(here, asking.element);
      update(page.state);
    }
    function stop() {
      asking?.leave();
      asking = null;
      fill(here);
      update(page.state);
    }

    const size = h("input", { type: "number", required: true, min: 1, max: 5000, onchange: () => (changes++, page.change("PUT", "coders", { texts: Number(size.value) })) });
    const name = h("input", { maxLength: 200, placeholder: "The file's name" });
    const zone = dropZone(page, { title: "Bring back a sheet", lead: "It needs the columns text and label.", choose: "Choose a sheet" }, async (files) => {
      for (const file of files) await upload(page.path("upload"), file, { author: (files.length < 2 && name.value.trim()) || file.name.replace(/\.\w+$/, "") });
      name.value = "";
    });
    const coded = region((all) => h("p.tally", {}, all.length ? all.map(([own, texts]) => `${own} has coded ${count(texts, "text")}.`).join(" ") : "Nobody has coded yet."));
    const setUp = h("div.columns", {},
      card("On this page", h("p.quiet", {}, "Each coder puts their own name at the foot of the side bar, and then starts."), field("Texts for each coder", size), coded),
      card("In sheets", downloader(page, "Download a blank sheet", "sheet"), field("The coder's name", name), zone));
    const report = region((found) => reportOf(page, found));
    const want = fetched(page, "agreement", (found) => {
      if (size !== document.activeElement) size.value = found.size;
      coded.show(found.coded);
      report.show(found);
    });
    function update(state) {
      if (asking && coder !== page.author) return stop();
      start.textContent = asking ? "Stop coding" : `Code as ${page.author}`;
      setUp.hidden = report.hidden = history.hidden = Boolean(asking);
      for (const part of [lag, history, asking]) part?.update(state);
      if (!asking) want(`${state.results.version} ${changes}`);
    }
    fill(head.lastChild, start);
    return { element: h("div.stack", {}, here, report, setUp, history, lag), update, leave: () => (asking?.leave(), fill(head.lastChild)) };
  });
}

function reportOf(page, found) {
  if (!found.alpha) return found.problem && note(found.problem, "warning");
  const [alpha, low, high] = found.alpha;
  const figure = (value, title, lead) => h("div", {}, h("span.big", {}, value), h("h2", {}, title), h("p.quiet", {}, lead));
  const share = (value) => (value === null ? "–" : percent(value));
  return [
    h("section.card", {},
      h("div.figures", {},
        figure(alpha.toFixed(2), "Krippendorff's alpha", `${low?.toFixed(2)} to ${high?.toFixed(2)}, on ${count(found.rows, "text")}`),
        figure(share(found.matching), "Coder with coder", "How often two give the same answer"),
        figure(share(found.zsc_matching), "zsc with a coder", "On the same texts, before it learnt them")),
      h("p", {}, found.verdict)),
    h("div.columns", {},
      card("Alpha by class", signedChart(found.labels)),
      card("By coder", h("table.plain", {},
        h("thead", {}, h("tr", {}, ["Coder", "Texts", "With the others", "zsc in their place"].map((text) => h("th", {}, text)))),
        h("tbody", {}, found.coders.map(([name, [rows, own, zsc]]) => h("tr", {}, h("th", { scope: "row" }, name), [rows, share(own), share(zsc)].map((text) => h("td", {}, text)))))),
        found.agreed > 0 && h("div.actions", {}, button(`Teach zsc the ${count(found.agreed, "text")} that they agree on`, () => page.change("POST", "agreed"))))),
    found.disputes > 0 && card(`${count(found.disputes, "disputed text")}`,
      h("p.quiet", {}, "Choose the right answer for each. zsc learns it, and the coders' own answers stay as they were."),
      h("ul.list.disputes", {}, found.disputed.map((one) => disputeOf(page, one)))),
  ];
}

function disputeOf(page, { row, id, text, answers, settled }) {
  const listed = (labels) => labels.map(shownName).join(", ");
  const settle = ({ classes, tones }) => page.change("POST", "answers", { kind: "taught", row, id, classes, tones, author: page.author });
  const numbers = (labels) => {
    const pairs = labels.map((label) => (page.state.options.sentiment && label.match(/^(.*)=(\w+)$/)?.slice(1)) || [label]);
    return { classes: pairs.map(([name]) => page.state.choices.find((one) => one.name === name)?.number), tones: pairs.map(([, tone]) => tone).filter(Boolean) };
  };
  const holder = h("div.stack");
  function another() {
    const choose = picker(settle);
    choose.offer(page.state.choices, page.state);
    fill(holder, h("div", { tabIndex: -1, onkeydown: choose.key }, choose)).firstChild.focus();
  }
  // The first button has the same id before and after, so that the focus stays with the text.
  return h("li", {}, h("p", { dir: "auto" }, text), h("div.actions", {}, settled
    ? [h("span.answered", {}, `${settled.author || "You"} settled it as ${listed(settled.labels)}.`),
      button("Undo", () => page.change("POST", `answers/${settled.number}/undo`, { author: page.author }), "plain", { id: `dispute-${row}-0` })]
    : [answers.map(([name, labels], place) => button([h("span.quiet", {}, `${name}: `), listed(labels)], () => settle(numbers(labels)), "", { id: `dispute-${row}-${place}`, disabled: numbers(labels).classes.includes(undefined) })),
      button("Another answer", another, "plain")]), holder);
}
