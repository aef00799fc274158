// The frame of the page: the steps, the address after the #, and keeping up with the server.

import { saveTyping } from "./acts.js";
import { Unreachable, call } from "./api.js";
import { button, fill, h, note, region } from "./dom.js";
import check from "./views/check.js";
import classes from "./views/classes.js";
import coders from "./views/coders.js";
import exporting from "./views/export.js";
import files from "./views/files.js";
import home from "./views/home.js";
import results from "./views/results.js";
import table from "./views/table.js";
import teach from "./views/teach.js";

const STEPS = { classes, results, teach, check, coders, table, export: exporting };
const BUSY_MS = 400;
const IDLE_MS = 1500;
const byId = (id) => document.getElementById(id);
const titleOf = (name) => name[0].toUpperCase() + name.slice(1);

let step, view, timer, lastAsked = 0, lastTaken = 0, cutOff = false;

// A tab that is reloaded is still the same tab. One that is a copy of another is not.
if (performance.getEntriesByType("navigation")[0]?.type !== "reload") sessionStorage.clear();
sessionStorage.tab ??= crypto.randomUUID();

// All that a view may use. `state` is null outside a project, and `question` is 0 outside a question.
const page = {
  key: "",
  question: 0,
  state: null,
  tab: sessionStorage.tab,
  get author() {
    return (sessionStorage.author ??= page.state.project.author);
  },
  // A path that starts with / is the project's, and any other is the question's.
  path: (path) => `projects/${page.key}${path.startsWith("/") ? path.replace(/^\/$/, "") : `/questions/${page.question}/${path}`}`,
  call: (method, path, body) => call(method, page.path(path), body),
  go(next, question = page.question, key = page.key) {
    const address = key ? `#/${key}/${question}/${next}` : "#/";
    if (address === location.hash) return route();
    location.hash = address;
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
  byId("problem").togglePopover(Boolean(error));
  fill(byId("problem"), error && note(error.message, "error", close));
  byId("saved").textContent = cutOff ? "Not connected" : "Saved as you go";
}

const steps = region((current, key, asked, name, questions) => {
  const link = (text, question, to, more) => h("a", {
    id: `step-${question}-${to}`, href: `#/${key}/${question}/${to}`, "aria-current": question === asked && to === current ? "page" : null, ...more,
  }, text);
  return name && [
    h("p.project", {}, name),
    link("Files and questions", 0, "files"),
    questions.map(({ number, name: own }) => [
      link(own, number, "", { className: number === asked ? "asked open" : "asked", "aria-label": `Question: ${own}` }),
      number === asked && h("ol", {}, Object.keys(STEPS).map((one) => h("li", {}, link(titleOf(one), number, one)))),
    ]),
  ];
}, "div");

function draw() {
  const { project, name } = page.state ?? {};
  steps.show(step, page.key, page.question, project?.name, project?.questions.filter(({ removed }) => !removed));
  byId("who").hidden = !project;
  if (project && byId("author") !== document.activeElement) byId("author").value = page.author;
  document.title = [titleOf(step), name, project?.name, "zsc"].filter(Boolean).join(" · ");
  view?.update?.(page.state);
}

async function refresh() {
  clearTimeout(timer);
  const asked = ++lastAsked;
  if (!page.key) return;
  try {
    const state = await call("GET", `projects/${page.key}?question=${page.question}`);
    if (asked <= lastTaken) return;
    [page.state, lastTaken] = [state, asked];
    if (cutOff) showProblem(null);
    if (view && page.question && !state.classes) page.go("files", 0);
    else if (view) draw();
  } catch (error) {
    if (asked === lastAsked) showProblem(error);
  }
  if (asked === lastAsked) timer = setTimeout(refresh, page.state?.job ? BUSY_MS : IDLE_MS);
}

async function route() {
  const address = location.hash;
  const [, key = "", question, wanted] = address.split("?")[0].split("/");
  const left = view;
  view = null;
  showProblem(null);
  saveTyping();
  // What is still on the screen belongs to the question that is being left.
  byId("view").inert = true;
  await left?.leave?.();
  if (address !== location.hash) return;
  Object.assign(page, { key: encodeURIComponent(key), question: Number(question) || 0, state: null });
  // A reply that is still on its way may be about another question.
  lastTaken = lastAsked;
  await refresh();
  if (address !== location.hash) return;
  const { state } = page;
  const first = state?.project.questions.find(({ removed }) => !removed);
  if (first && !question) return location.replace(`#/${key}/${first.number}/`);
  step = !state ? "projects" : !state.classes ? "files" : Object.hasOwn(STEPS, wanted) ? wanted : state.classes.length ? "results" : "classes";
  if (step === "files") page.question = 0;
  view = ({ projects: home, files }[step] ?? STEPS[step])(page);
  fill(byId("view"), view.element).inert = false;
  draw();
  scrollTo(0, 0);
  view.element.querySelector("h1")?.focus({ preventScroll: true });
}

byId("steps").append(steps);
byId("author").onchange = ({ target }) => {
  if (target.value.trim()) sessionStorage.author = target.value.trim().replace(/\s+/g, " ");
  page.change("PATCH", "/", { author: page.author });
};
// A file that misses the drop zone would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
if (!location.hash) {
  const { projects = [], offered } = await call("GET", "projects").catch(() => ({}));
  if (projects.length && !offered) history.replaceState(null, "", `#/${projects[0].key}`);
}
addEventListener("hashchange", route);
route();
