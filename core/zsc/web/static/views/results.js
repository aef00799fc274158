// Step 3: the shares, the warnings and the labelled rows.

import { button, card, count, h, heading, note, percent, region } from "../dom.js";
import { sharesChart } from "../parts/chart.js";
import { chatWindow } from "../parts/chat.js";
import { lagNote, withResults } from "../parts/needs.js";
import { rowsTable } from "../parts/rows.js";

export default function (page) {
  const head = heading("Results", "Read some rows to see whether the labels make sense. If they fall short, teach zsc.");
  return withResults(page, head, () => {
    const lag = lagNote(page);
    const warnings = region((all) => all.map((text) => note(text, "warning")));
    const recognised = region(recognisedIn);
    const chart = region(chartOf);
    const rows = rowsTable(page);
    let drawnFor;
    chart.show(null);
    const next = h("div.actions.next", {}, button("Go to Export", () => page.go("export")), button("Next: teach zsc", () => page.go("teach"), "primary"));
    return {
      element: h("div.stack", {}, recognised, warnings, card("Shares", chart, next), rows, h("div.floating", {}, lag)),
      update(state) {
        lag.update(state);
        warnings.show(state.results.warnings);
        recognised.show(state.options, state.results.scale, state.results.other);
        rows.update(state);
        if (drawnFor === (drawnFor = `${state.results.version} ${state.last.answers}`)) return;
        page.call("GET", "shares").then(chart.show, page.fail);
      },
    };
  }, chatWindow(page, !page.state.answers));
}

// What zsc has made of the classes without being told.
function recognisedIn(options, scale, other) {
  return [
    !options.scale && scale.length > 0 && note(`zsc reads the classes as the steps of a scale, from “${scale[0]}” to “${scale.at(-1)}”. If they are in no order, choose “Not a scale” under Classes.`),
    !options.other && other && note(`zsc gives “${other}” to a text that fits no other class.`),
  ];
}

function chartOf(summary) {
  if (!summary) return h("p.quiet", {}, "Counting…");
  const { rows, counts, blank, non_answers: nonAnswers, confidence } = summary;
  const shares = counts.map(([name, own]) => ({ name, rows: own, share: own / Math.max(rows, 1) }));
  const without = blank + nonAnswers;
  const quick = Object.values(summary.students).reduce((sum, own) => sum + own, 0);
  return [
    sharesChart(shares, "Rows"),
    h("p.quiet", {},
      `zsc is ${percent(confidence)} sure of these ${count(rows, "row")} on average. The shares count its mistakes too, and Check corrects them.`,
      without > 0 && ` They leave out ${count(without, "row")} with no text or with a non-answer such as “n/a”.`,
      quick > 0 && ` Quicker models answered the ${count(quick, "easiest row")}.`),
  ];
}
