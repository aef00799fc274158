// Label random rows without seeing zsc's answers, which measures the accuracy and corrects the shares.

import { banner, button, card, count, field, form, h, heading, percent, region, span } from "../dom.js";
import { intervalChart } from "../parts/chart.js";
import { historyCard } from "../parts/history.js";
import { fetched, withResults } from "../parts/needs.js";
import { questions } from "../parts/questions.js";
import { rowsDialog } from "../parts/rows.js";

const USUAL_ROWS = 150;

export default function (page) {
  const head = heading("Check the result", "The rows are drawn at random, and zsc's answers are hidden. Your answers measure zsc, and do not teach it.",
    button("Next: the table", () => page.go("table")));
  return withResults(page, head, () => {
    const asking = questions(page, "checked", "The sample is complete.");
    const [notes, history, dialog] = [banner(), historyCard(page), rowsDialog(page)];
    const progress = region((samples) => samples.filter(({ left, checked }) => left || checked).map(({ wave, checked, left }) => h("div.stack", {},
      h("p.tally", {}, samples.length > 1 && `${wave}: `, `${checked} of ${count(checked + left, "row")} checked.`),
      h("progress", { max: checked + left, value: checked, "aria-label": `Rows checked in ${wave}` }))), "section.card.strip");
    const figures = region((table) => table?.accuracy && [
      h("section.card.strip", {}, h("span.big", {}, percent(table.accuracy[0])), h("div", {},
        h("h2", {}, "Measured accuracy"), h("p.quiet", {}, `The 95% interval is ${span(...table.accuracy.slice(1))}, from ${count(table.checked, "checked row")}.`))),
      card("Corrected shares", intervalChart(table, dialog.pick), h("p.quiet", {}, "The dot is the corrected share, and the line is its interval. A pale bar is zsc's own count.")),
    ]);
    const size = region((stage, seen, several) => {
      const rows = h("input", { id: "size", type: "number", required: true, min: 1, value: stage === "done" ? 2 * seen : seen || USUAL_ROWS });
      const choose = form(() => page.change("PUT", "sample", { rows: Number(rows.value) }),
        h("p.quiet", {}, "The figures appear when all of the sample is checked. Whoever watches an interval, and stops when it looks good, is misled too often."),
        h("div.actions.low", {}, field(several ? "Rows in each wave" : "Rows", rows), h(stage === "new" ? "button.primary" : "button", {}, "Check this many")),
        h("small", {}, "With 50 rows the accuracy is known to within about 13 points, with 150 to within 8, and with 400 to within 5."));
      return stage === "new" ? card("How many rows will you check?", choose)
        : h("details.card", {}, h("summary", {}, stage === "done" ? "Check a larger sample" : "Change the sample's size"), choose);
    });
    let problem;
    const want = fetched(page, "table?plain=true", (table) => ((problem = table.problem), figures.show(table)));
    return {
      element: h("div.stack", {}, notes, figures, asking.element, progress, size, history, dialog),
      update(state) {
        const { samples } = state, total = (name) => samples.reduce((sum, one) => sum + one[name], 0);
        const stage = total("left") ? "busy" : samples.every(({ counted }) => counted) ? "done" : "new";
        const seen = Math.max(...samples.map(({ counted, checked, left }) => (left ? checked + left : counted)));
        asking.update(state, JSON.stringify(samples.map(({ checked, left }) => [checked + left, !left])));
        for (const part of [history, dialog]) part.update(state);
        notes.set([problem, "error"], [total("again") && `The classes have changed, so zsc asks again about ${count(total("again"), "row")} that you had checked.`],
          [stage === "new" && total("counted") && `No row of ${samples.filter(({ counted }) => !counted).map(({ wave }) => wave).join(" or ")} has been checked yet, which widens every interval.`]);
        asking.element.hidden = progress.hidden = stage !== "busy";
        figures.hidden = stage === "busy";
        progress.show(samples);
        size.show(stage, seen, samples.length > 1);
        if (stage !== "busy" && total("counted")) want(state.results.version);
        else figures.show(null);
      },
      leave: asking.leave,
    };
  });
}
