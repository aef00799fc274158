// Step 5: label random rows without seeing zsc's answers, which measures the accuracy and corrects the shares.

import { button, card, count, h, heading, note, percent, region } from "../dom.js";
import { sharesChart } from "../parts/chart.js";
import { withResults } from "../parts/needs.js";
import { NONE_OF_THEM } from "../parts/picker.js";
import { questions } from "../parts/questions.js";

const USUAL_ROWS = 150;
const FEWEST_ROWS = 5;

const choicesIn = ({ choices, results }) =>
  results?.other || choices.some(({ number }) => number <= NONE_OF_THEM) ? choices : [...choices, { number: NONE_OF_THEM, name: "None of these" }];

export default function (page) {
  const head = heading("Check the result", "These rows are drawn at random, and zsc's answers are hidden. Your answers here measure zsc, and do not teach it.");
  return withResults(page, head, () => {
    const asking = questions(page, { path: "checks", canSkip: false, choicesIn, whenDone: "You have checked every row. Go on to Export." });
    const accuracy = region(accuracyOf);
    const shares = region(sharesOf);
    let audit = null, auditedFor, fetching = false;

    // A large file's audit takes a moment, so only one is asked for at a time.
    async function draw() {
      const { checked, to_check_again: again, results, last, file } = page.state;
      if (!results) return;
      accuracy.show(checked >= FEWEST_ROWS && audit, checked, again, Math.min(USUAL_ROWS, audit?.rows ?? file.rows), page.state.chat_answers > 0);
      shares.show(checked >= FEWEST_ROWS && audit);
      const wanted = JSON.stringify([results.version, last, checked]);
      if (fetching || checked < FEWEST_ROWS || wanted === auditedFor) return;
      [fetching, auditedFor] = [true, wanted];
      audit = await page.call("GET", "audit").catch(page.fail);
      fetching = false;
      draw();
    }

    const next = button("Next: export", () => page.go("export"), "primary");
    return {
      element: h("div.columns.aside", {}, asking.element, card("Measured accuracy", accuracy, next), shares),
      update: (state) => (asking.update(state), draw()),
      leave: asking.leave,
    };
  });
}

function accuracyOf(audit, checked, again, goal, hasChatAnswers) {
  const { estimate, low, high } = audit?.accuracy ?? {};
  const own = hasChatAnswers && audit?.own_accuracy;
  return [
    again > 0 && note(`The classes have changed, so zsc asks again about ${count(again, "row")} that you had checked.`),
    audit?.problem && note(audit.problem, "error"),
    audit?.accuracy
      ? h("p", {}, h("span.big", {}, percent(estimate)), h("span.quiet", {}, ` ${percent(low)} to ${percent(high)}`))
      : h("p.quiet", {}, checked < FEWEST_ROWS ? `The first figures appear after ${FEWEST_ROWS} rows.` : !audit && "Working out the figures…"),
    own && h("p.quiet", {}, `Without the rows that the chat model answered, it is ${percent(own.estimate)} (${percent(own.low)} to ${percent(own.high)}).`),
    h("progress", { max: goal, value: checked, "aria-label": "Rows checked" }),
    h("p.tally", {}, `${count(checked, "row")} checked.`),
    h("small", {}, `Aim for ${goal}. The more you check, the narrower the 95% intervals become. They are for the population, of which this file is a sample.`),
  ];
}

function sharesOf(audit) {
  if (!audit?.shares) return null;
  const rows = Object.entries(audit.shares)
    .map(([name, interval]) => ({ name: name === "(none)" ? "None of these" : name, interval, share: audit.uncorrected[name] }))
    .sort((a, b) => b.interval.estimate - a.interval.estimate);
  return card("Corrected shares", sharesChart(rows, "95% interval"),
    h("p.quiet", {}, "The pale bar is zsc's own count. The dot is the corrected share, and the line is its interval."));
}
