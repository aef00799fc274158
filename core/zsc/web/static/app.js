// The frame of the page: the steps, the address after the #, and keeping up with the server.

import { saveTyping } from "./acts.js";
import { Unreachable, call } from "./api.js";
import { button, empty, fill, h, note, region } from "./dom.js";
import check from "./views/check.js";
import classes from "./views/classes.js";
import exporting from "./views/export.js";
import file from "./views/file.js";
import results from "./views/results.js";
import teach from "./views/teach.js";

const STEPS = {
  file: { title: "File", view: file, isDone: (state) => state.file.ready },
  classes: { title: "Classes", view: classes, isDone: (state) => state.classes.length },
  results: { title: "Results", view: results, isDone: (state) => state.results },
  teach: { title: "Teach", view: teach, isDone: (state) => state.answers },
  check: { title: "Check", view: check, isDone: (state) => state.checked },
  export: { title: "Export", view: exporting, isDone: () => false },
};
const BUSY_MS = 400;
const IDLE_MS = 1500;

let step, view, timer, lastAsked = 0, cutOff = false;

// All that a view may use. `state` is null until there is a file.
const page = {
  key: "",
  state: null,
  path: (path) => `workspaces/${page.key}/${path}`,
  call: (method, path, body) => call(method, page.path(path), body),
  go(next, key = page.key) {
    if (next === step && key === page.key) return route();
    location.hash = `/${key}/${next}`;
  },
  // Runs something that the user asked for, and shows either its effect or why it failed.
  async attempt(action) {
    try {
      await action();
      showProblem(null);
      await refresh();
      return true;
    } catch (error) {
      showProblem(error);
      return false;
    }
  },
  change: (method, path, body) => page.attempt(() => page.call(method, path, body)),
  fail: showProblem,
};

function showProblem(error) {
  const wasCutOff = cutOff;
  cutOff = error instanceof Unreachable;
  if (cutOff && wasCutOff) return;
  const close = !cutOff && button("Close", () => showProblem(null), "plain");
  fill(document.getElementById("problem"), error && note(error.message, "error", close));
  document.getElementById("saved").textContent = cutOff ? "Not connected" : page.state ? "Saved as you go" : "";
}

const steps = region(
  (current, key, done) =>
    Object.entries(STEPS).map(([name, { title }], place) =>
      h("li", {}, h("a", { id: `step-${name}`, href: `#/${key}/${name}`, "aria-current": name === current ? "step" : null },
        h(`span.number${done[place] ? ".done" : ""}`, { "aria-hidden": true }, done[place] ? "✓" : place + 1),
        title,
        done[place] && h("span.unseen", {}, ", begun"))),
    ),
  "ol",
);

function draw() {
  const { state } = page;
  steps.show(step, page.key, Object.values(STEPS).map((one) => Boolean(state && one.isDone(state))));
  document.getElementById("file-name").textContent = state?.file.name ?? "";
  document.title = [STEPS[step].title, state?.file.name, "zsc"].filter(Boolean).join(" · ");
  view?.update?.(state);
}

async function refresh() {
  clearTimeout(timer);
  const asked = ++lastAsked;
  if (!page.key) return;
  try {
    const state = await call("GET", `workspaces/${page.key}`);
    if (asked !== lastAsked) return;
    page.state = state;
    if (cutOff) showProblem(null);
    if (view) draw();
  } catch (error) {
    if (asked === lastAsked) showProblem(error);
  }
  if (asked === lastAsked) timer = setTimeout(refresh, page.state?.job ? BUSY_MS : IDLE_MS);
}

function withoutFile() {
  const choose = button("Choose a file", () => page.go("file"), "primary");
  return { element: empty("There is no file yet", "This step needs a file of texts to work on.", choose) };
}

async function route() {
  const address = location.hash;
  const [, key = "", wanted] = address.split("/");
  const left = view;
  view = null;
  showProblem(null);
  saveTyping();
  await left?.leave?.();
  if (address !== location.hash) return;
  if (key !== page.key) {
    Object.assign(page, { key: encodeURIComponent(key), state: null });
    showProblem(null);
  }
  if (!page.state) {
    await refresh();
    if (address !== location.hash) return;
    if (page.state) showProblem(null);
  }
  const firstOpen = ["file", "classes"].find((name) => !page.state || !STEPS[name].isDone(page.state));
  step = Object.hasOwn(STEPS, wanted) ? wanted : (firstOpen ?? "results");
  view = page.state || step === "file" ? STEPS[step].view(page) : withoutFile();
  fill(document.getElementById("view"), view.element);
  draw();
  scrollTo(0, 0);
  view.element.querySelector("h1")?.focus({ preventScroll: true });
}

document.getElementById("steps").replaceWith(steps);
// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("hashchange", route);
if (!location.hash) {
  const [latest] = await call("GET", "workspaces").catch(() => []);
  if (latest) history.replaceState(null, "", `#/${latest.key}/`);
}
route();
