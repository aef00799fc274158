// What a step shows until the texts have labels. It has them labelled, so they always follow what has been saved.

import { button, empty, h, note, region } from "../dom.js";
import { jobPanel } from "./job.js";

export const needsColumn = (page) =>
  empty("This question has no texts", "None of the project's files has its column, or they cannot be read.",
    button("Go to Files", () => page.go("files", 0), "primary"));

function notLabelled(page, rows, classes, stopped) {
  if (!rows) return needsColumn(page);
  const toClasses = (kind) => button("Go to Classes", () => page.go("classes"), kind);
  if (!classes) return empty("There are no classes yet", "Name the classes to sort the texts into.", toClasses("primary"));
  const start = (text) => button(text, () => page.change("POST", "jobs/label"), "primary");
  if (stopped.label) return empty("The texts could not be labelled", stopped.label, start("Try again"), toClasses());
  return "label" in stopped && empty("You cancelled the labelling", "What zsc had read is kept.", start("Go on"));
}

// Shows what `build` makes once there are results, and until then what is missing. `early` is shown meanwhile too.
export function withResults(page, head, build, early) {
  const job = jobPanel(page);
  const missing = region((busy, ...facts) => !busy && notLabelled(page, ...facts));
  const holder = h("div.stack");
  let inner = null, starting = false;
  return {
    element: h("div.stack", {}, head, job, missing, holder),
    update(state) {
      const { rows, classes, stopped, results } = state;
      if (!results && !state.job && rows && classes.length && !("label" in stopped) && !starting) {
        starting = true;
        page.change("POST", "jobs/label").then((worked) => (starting = !worked));
      }
      early?.update(state);
      job.show(!results && state.job);
      missing.show(Boolean(results || state.job), rows, classes.length, stopped);
      if (Boolean(results) !== Boolean(inner)) {
        inner?.leave?.();
        inner = results && build();
        holder.replaceChildren(...(inner ? [inner.element] : []));
      }
      if (early && !inner && early.parentNode !== holder) holder.append(early);
      inner?.update(state);
    },
    leave: () => inner?.leave?.(),
  };
}

// Says so while the model has not caught up with the answers.
export function lagNote(page) {
  const element = region((behind, busy, failure) => {
    if (!behind) return null;
    if (busy) return note("zsc is learning from the latest answers.", "info", button("Cancel", () => page.change("DELETE", "jobs"), "plain"));
    const learn = button("Learn now", () => page.change("POST", "jobs/label"), "plain");
    return note(failure ?? "zsc has not learnt from the latest answers yet.", failure ? "error" : "info", learn);
  }, "div.floating");
  element.update = (state) => element.show(state.results.behind, Boolean(state.job), state.stopped.label ?? undefined);
  return element;
}

// Gives a function that fetches `path` for `show` whenever its `version` is new. Only one request is out at a time.
export function fetched(page, path, show) {
  let wanted, got, busy = false;
  const address = page.path(path);
  return async function want(version = wanted) {
    wanted = version;
    if (busy || wanted === got || address !== page.path(path)) return;
    [busy, got] = [true, wanted];
    await page.call("GET", path).then(show, (error) => page.state?.results && page.fail(error));
    busy = false;
    want();
  };
}
