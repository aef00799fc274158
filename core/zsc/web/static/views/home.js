// The projects, and a new file: the user says whether it is a new project or the next wave of one.

import { call } from "../api.js";
import { button, card, count, field, fill, h, heading, region, select, when } from "../dom.js";
import { dropZone, upload } from "../parts/transfer.js";

const TOUR = [
  ["Name the classes", "Type their names, or let zsc propose themes. It labels every row from the names alone."],
  ["Teach it", "Answer a few texts, or paste a prompt into any chat window. Several people can code."],
  ["Check a sample", "A random sample measures the accuracy, and corrects the shares."],
  ["Take the table", "Get a workbook with tested differences. Next time, add the new file as a wave."],
];

export default function (page) {
  let projects = [];
  const asking = h("div.stack");
  const open = (key) => key && page.go("files", 0, key);

  // `add` gets the key of a project, or nothing for a new one.
  function ask(name, add, drop) {
    const into = select(projects.map(({ key, name: own }) => [key, own]), null);
    const choose = (key) => page.attempt(async () => open(await add(key)));
    const first = button("Start a new project", () => choose(), "primary");
    fill(asking, card(`What is ${name}?`, h("div.columns", {},
      h("div.stack", {}, h("p", {}, "It is about something new, and needs classes of its own."), h("div.actions", {}, first, button("Leave it", async () => (await drop?.(), fill(asking)), "plain"))),
      h("div.stack", {}, h("p", {}, "It is the next wave of a project, whose models will label it."), h("div.actions.low", {}, field("Project", into), button("Add it as the next wave", () => choose(into.value)))))));
    first.focus();
  }

  async function take(files) {
    async function add(into) {
      for (const file of files) into = await upload("upload", file, into ? { into } : {});
      return into;
    }
    await listed;
    if (projects.length) ask(files[0].name + (files.length > 1 ? `, with the ${count(files.length - 1, "file")} after it` : ""), add);
    else open(await add());
  }

  const sample = button("Try a sample", () => page.attempt(async () => page.go("", 1, await call("POST", "sample"))));
  const zone = dropZone(page, {
    title: "Drop a file here", lead: "Excel, CSV, SPSS, JSON, Parquet, or plain text with one text on each line", choose: "Choose a file", kind: "primary", actions: sample,
  }, take);
  const earlier = region((all) => !all.length ? h("ol.tour", {}, TOUR.map(([title, text]) => h("li.card", {}, h("h2", {}, title), h("p.quiet", {}, text)))) : card("Your projects",
    h("ul.list", {}, all.map(({ key, name, waves, used }) => h("li", {},
      h("a", { href: `#/${key}` }, name),
      h("span.quiet", {}, `${count(waves.length, "wave")}, ${when(used)}`),
      button("Delete", () => remove(key, name), "plain", { "aria-label": `Delete the project ${name}` }))))));

  const list = () => call("GET", "projects").then((found) => {
    earlier.show((projects = found.projects));
    if (found.offered) ask(found.offered, (into) => call("POST", "offered", { into }), () => call("POST", "offered", { drop: true }).catch(page.fail));
  }, page.fail);

  async function remove(key, name) {
    if (!confirm(`Delete the project ${name}, with its classes, answers and results? Your own files are not touched.`)) return;
    await call("DELETE", `projects/${key}`).then(list, page.fail);
  }

  const listed = list();
  const head = heading("Start with a file of texts", "zsc sorts survey answers, tickets and other texts into classes that you name. Your files stay on this computer.");
  return { element: h("div.stack", {}, head, asking, zone, earlier) };
}
