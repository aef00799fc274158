// What a step shows until the steps before it are done.

import { button, count, empty, h, note, region } from "../dom.js";
import { jobPanel } from "./job.js";

export const needsColumn = (page) =>
  empty("The file is not ready", "Confirm which column holds the texts first.",
    button("Go to File", () => page.go("file"), "primary"));

function notLabelled(page, ready, classes, rows, stopped) {
  if (!ready) return needsColumn(page);
  const toClasses = (kind) => button("Go to Classes", () => page.go("classes"), kind);
  if (!classes) return empty("There are no classes yet", "Name the classes to sort the texts into.", toClasses("primary"));
  const start = (text) => button(text, () => page.change("POST", "jobs/label"), "primary");
  if (stopped.label) return empty("The texts could not be labelled", stopped.label, start("Try again"), toClasses());
  if ("label" in stopped) return empty("You cancelled the labelling", "What zsc had read is kept.", start("Go on"));
  const text = `zsc has not yet sorted the ${count(rows, "row")} into these classes.`;
  return empty("Ready to label", text, start("Label the texts"));
}

// Shows what `build` makes once there are results, and until then what is missing. `always` stays meanwhile.
export function withResults(page, head, build, always) {
  const job = jobPanel(page);
  const missing = region((busy, ...facts) => !busy && notLabelled(page, ...facts));
  const holder = h("div.stack");
  let inner = null;
  return {
    element: h("div.stack", {}, head, job, always, missing, holder),
    update(state) {
      const { file, results } = state;
      always?.update(state);
      job.show(!results && state.job);
      missing.show(Boolean(results || state.job), file.ready, state.classes.length, file.rows, state.stopped);
      if (Boolean(results) !== Boolean(inner)) {
        inner?.leave?.();
        inner = results && build();
        holder.replaceChildren(...(inner ? [inner.element] : []));
      }
      inner?.update(state);
    },
    leave: () => inner?.leave?.(),
  };
}

// Says so while the model has not caught up with the answers.
export function lagNote(page) {
  const element = region((behind, busy, failure) => {
    if (!behind) return null;
    if (busy) {
      const cancel = button("Cancel", () => page.change("DELETE", "jobs"));
      return note("zsc is learning from the latest answers, so some labels may still change.", "info", cancel);
    }
    const learn = button("Learn now", () => page.change("POST", "jobs/label"));
    return note(failure ?? "zsc has not learnt from the latest answers yet.", failure ? "error" : "info", learn);
  });
  element.update = (state) => element.show(state.results.behind, Boolean(state.job), state.stopped.label ?? undefined);
  return element;
}
