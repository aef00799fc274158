// The shares, what is new in a wave, the warnings and the labelled rows.

import { banner, button, card, count, h, heading, percent, region } from "../dom.js";
import { breakdownTable, sharesChart } from "../parts/chart.js";
import { chatWindow } from "../parts/chat.js";
import { fetched, lagNote, withResults } from "../parts/needs.js";
import { rowsDialog, rowsTable } from "../parts/rows.js";
import { themeLine } from "./classes.js";

export default function (page) {
  const head = heading(`Results for ${page.state.name}`, "Read some rows to see whether the labels make sense. If they fall short, teach zsc.",
    button("Go to Table", () => page.go("table")), button("Next: teach zsc", () => page.go("teach"), "primary"));
  const chat = chatWindow(page);
  return withResults(page, head, () => {
    const [lag, notes, rows, dialog] = [lagNote(page), banner(), rowsTable(page), rowsDialog(page)];
    let order;
    // A warning may send the user there.
    chat.open ||= page.state.results.warnings.some((text) => text.includes("Copy the prompt"));
    const chart = region((summary) => {
      if (!summary) return h("p.quiet", {}, "Counting…");
      // The bars keep their places while the user is here.
      order ??= summary.counts.map(([name]) => name);
      return chartOf(summary, summary.counts.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b)), dialog.pick);
    });
    const moved = region((moves) => moves.length > 0 && h("p.quiet", {},
      `The largest moves to your new classes were ${moves.map(([from, to, own]) => `${count(own, "row")} from “${from || "no label"}” to “${to}”`).join(", ")}.`));
    const unfamiliar = region((themes, waves) => themes.length > 0 && card(`Unfamiliar in ${[...new Set(themes.map(({ wave }) => waves[wave]))].join(", ")}`,
      h("p.quiet", {}, "These texts are like one another, and unlike those that the model had met. If you add a class for them, every wave is labelled again."),
      h("ul.list", {}, themes.map((one, place) => themeLine(page, one, place)))));
    const changes = region((table) => table.by?.length > 0 && card("From wave to wave",
      h("p.quiet", {}, table.checked ? "These shares are corrected by your checks." : "These shares are uncorrected until every wave has been checked.", " Table tests more groups at once, and so may be stricter."),
      h("ul.findings", {}, table.findings.map((text) => h("li", {}, text))),
      h("details", {}, h("summary", {}, "Each wave's shares"), breakdownTable(table.by[0], table.shares, dialog.pick))));
    const [wantShares, wantChanges] = [fetched(page, "shares", chart.show), fetched(page, "changes", changes.show)];
    chart.show(null);
    return {
      element: h("div.stack", {}, notes, unfamiliar, card("Shares", chart, moved), changes, chat,
        card("Rows", h("p.quiet", {}, "Choose a row's class to see its reasons, or to correct it."), rows), lag, dialog),
      update(state) {
        const { options, results: { warnings, scale, other, moves, version } } = state;
        for (const part of [lag, rows, dialog]) part.update(state);
        notes.set(...warnings.map((text) => [text, "warning"]),
          [!options.scale && scale.length > 0 && `zsc reads the classes as the steps of a scale, from “${scale[0]}” to “${scale.at(-1)}”. If they are in no order, choose “Not a scale” under Classes.`],
          [!options.other && other && `zsc gives “${other}” to a text that fits no other class.`]);
        unfamiliar.show(state.themes.filter(({ wave }) => wave), Object.fromEntries(state.project.waves.map(({ number, name }) => [number, name])));
        moved.show(moves);
        wantShares(version);
        if (state.samples.length > 1) wantChanges(version);
      },
    };
  }, chat);
}

function chartOf({ rows, blank, non_answers: nonAnswers, confidence, students }, counts, pick) {
  const shares = counts.map(([label, own, tones]) => ({ label, rows: own, share: own / Math.max(rows, 1), tones: tones && [tones.negative, tones.neutral, tones.positive] }));
  const without = blank + nonAnswers;
  const quick = Object.values(students).reduce((sum, own) => sum + own, 0);
  return [
    sharesChart(shares, pick),
    h("p.quiet", {},
      `zsc is ${percent(confidence)} sure of these ${count(rows, "row")} on average. The shares count its mistakes too, and Check corrects them.`,
      without > 0 && ` They leave out ${count(without, "row")} with no text or with a non-answer such as “n/a”.`,
      quick > 0 && ` Quicker models answered the ${count(quick, "easiest row")}.`),
  ];
}
