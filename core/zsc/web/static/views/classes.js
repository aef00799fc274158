// Name a question's classes, or take them from the themes in the texts.

import { button, card, count, field, form, h, heading, note, region, select, speak, tick } from "../dom.js";
import { jobPanel } from "../parts/job.js";
import { needsColumn } from "../parts/needs.js";

const KINDS = [
  ["one", "One class for each row"],
  ["several", "Several classes for a row"],
  ["tones", "Topics, each with a tone"],
  ["scale", "The steps of a scale, lowest first"],
  ["unordered", "Not a scale, with one class for each row"],
];

// Only the user knows whether one line with commas is a list or a name.
const mayBeList = (text) => /^[^\n:\t]*\S[,;\uff0c]\s*[^\s,;][^\n:\t]*$/.test(text.trim());

export default function (page) {
  const head = heading(`Name the classes for ${page.state.name}`, "Plain names that say what the texts are about work best. You can change them later, and no answer is lost.");
  if (!page.state.rows) return { element: h("div.stack", {}, head, needsColumn(page)) };

  let touched = false;
  const typed = h("textarea", {
    rows: 4, placeholder: "billing: charges, invoices and refunds\ndelivery\nlogin",
    oninput: () => ((touched = true), adders.show(mayBeList(typed.value))),
    onchange: () => page.change("PUT", "draft", { text: typed.value }),
  });
  const add = (atCommas = false) => page.attempt(async () => {
    const text = typed.value;
    await page.call("POST", "classes", { text, at_commas: atCommas });
    if (typed.value.startsWith(text)) typed.value = typed.value.slice(text.length);
    if (adders.contains(document.activeElement)) typed.focus();
  });
  const adders = region((asks) => asks
    ? [button("Add as several classes", () => add(true), "", { id: "as-list" }), button("Add as one class", () => add())]
    : h("button", {}, "Add"), "div.actions");
  async function next() {
    if (mayBeList(typed.value)) return page.fail(new Error("Is that line several classes, or one? Say so with the buttons below it.")), document.getElementById("as-list").focus();
    if (typed.value.trim() && !(await add())) return;
    if (await page.change("POST", "jobs/label")) page.go("results");
  }

  const list = classList(page);
  const options = optionsCard(page);
  const job = jobPanel(page);
  const themes = region((...shown) => themesIn(page, ...shown));
  return {
    element: h("div.stack", {}, head,
      h("div.columns.aside", {},
        card("Classes", list, form(add, field("Add classes", typed, "Type or paste one on each line. After a colon, you can describe it."), adders)),
        h("div.stack.pinned", {}, options, h("div.actions.next", {}, button("Next: label the texts", next, "primary"))),
        card("Not sure of the classes?", job, themes))),
    update(state) {
      const discovering = state.job?.kind === "discover";
      if (!touched) typed.value = state.draft;
      adders.show(mayBeList(typed.value));
      list.update(state);
      options.update(state.options);
      job.show(discovering && state.job);
      themes.show(state.themes, state.classes.length > 0, discovering, state.stopped.discover);
    },
    leave: () => typed.value.trim() && !mayBeList(typed.value) && add(),
  };
}

function classList(page) {
  const latest = (number) => page.state.classes.find((one) => one.number === number);
  const change = (number, body) => page.change("PATCH", `classes/${number}`, body);
  // The button that was pressed is gone afterwards, so the focus goes to where the class is now.
  async function move(number, body, said) {
    if (!(await change(number, body))) return;
    element.querySelector(`#name-${number}, #back-${number}`)?.focus();
    speak(said);
  }
  const editable = (one, key, placeholder) => h("input", {
    id: `${key}-${one.number}`, placeholder, "data-key": key, "data-label": `The ${key} of {}`,
    async onchange({ target }) {
      if (!(await change(one.number, { [key]: target.value }))) target.value = latest(one.number)[key];
    },
  });
  const line = (one, place, all) => h("li", {},
    editable(one, "name"),
    editable(one, "description", "Description (optional)"),
    h("span.quiet", {}, one.answers > 0 && count(one.answers, "answer")),
    h("div.actions", {},
      button("↑", () => change(one.number, { move: -1 }), "plain", { id: `up-${one.number}`, disabled: !place, "data-label": "Move {} up" }),
      button("Merge", ({ target }) => offerMerge(latest(one.number), target), "plain", { disabled: all.length < 2, "data-label": "Merge {}" }),
      button("Remove", () => move(one.number, { removed: true }, "Removed."), "plain", { "data-label": "Remove {}" })));

  function offerMerge(one, opener) {
    element.querySelector(".merging")?.remove();
    const others = page.state.classes.filter(({ number }) => number !== one.number);
    const into = select(others.map(({ number, name }) => [number, name]), null);
    const offer = h("div.actions.merging", {}, h("label.tick", {}, `Merge ${one.name} into`, into),
      button("Merge them", () => move(one.number, { merge_into: Number(into.value) }, "Merged.")),
      button("Keep both", () => (offer.remove(), opener.focus()), "plain"));
    opener.closest("li").append(offer);
    into.focus();
  }

  const gone = ({ number, name, merged_into: into }) => h("li", {},
    h("span.quiet", {}, into ? `${name} is merged into ${into}.` : `${name} is removed, and its answers are set aside.`),
    button("Bring back", () => move(number, { removed: false }, "Brought back."), "plain", { id: `back-${number}`, "aria-label": `Bring back ${name}` }));

  const element = region((_, removed) => [
    page.state.classes.length > 0 && h("ol.classes", {}, page.state.classes.map(line)),
    removed.length > 0 && h("ul.list", {}, removed.map(gone)),
  ]);
  // An edit to a name or a description does not draw the list again, which would wipe what is typed in the next field.
  element.update = ({ classes, gone: removed }) => {
    element.show(classes.map(({ number, answers }) => [number, answers]), removed);
    element.querySelectorAll(".classes li").forEach((row, place) => {
      for (const control of row.querySelectorAll("[data-label]")) {
        control.setAttribute("aria-label", control.dataset.label.replace("{}", () => classes[place].name));
        const value = classes[place][control.dataset.key];
        if (value === undefined || value === control.dataset.saved) continue;
        if (control !== document.activeElement || !control.value) control.value = value;
        control.dataset.saved = value;
      }
    });
  };
  return element;
}

function optionsCard(page) {
  const save = (change) => page.change("PATCH", "options", change);
  const kind = select(KINDS, "one", { onchange: () => save({ kind: kind.value }) });
  const other = tick("Give “Other” to a text that fits no class", { onchange: ({ target }) => save({ other: target.checked }) });
  const about = h("input", { maxLength: 1000, placeholder: "Answers to “Why did you cancel?”", onchange: () => save({ about: about.value }) });
  const element = card("Options", field("The classes are", kind), other, field("What are the texts? (optional)", about, "For the classes yes and no, put the question here."));
  let shown;
  element.update = (options) => {
    if (shown === (shown = JSON.stringify(options))) return;
    kind.value = options.scale ? "scale" : options.sentiment ? "tones" : options.multi_label ? "several" : options.scale === false ? "unordered" : "one";
    other.firstChild.checked = options.other;
    if (about !== document.activeElement) about.value = options.about;
  };
  return element;
}

// A theme with its typical texts, and a name that the user can change before it becomes a class.
export function themeLine(page, theme, place, then) {
  const name = h("input.title", { id: `theme-${place}`, value: theme.name, "data-theme": theme.name, "aria-label": `The name of the theme ${theme.name}` });
  const settle = async (given) => (await page.change("POST", "themes", { names: { [theme.name]: given } })) && then?.(given);
  return h("li.theme", {}, name, h("span.quiet", {}, count(theme.rows, "row")),
    button("Add as a class", () => settle(name.value.trim() || theme.name), "", { "aria-label": `Add as a class: ${theme.name}` }),
    button("Dismiss", () => settle(""), "plain", { "aria-label": `Dismiss ${theme.name}` }),
    h("div", {}, theme.texts.slice(0, 3).map((text) => h("small.clipped", { dir: "auto" }, text))));
}

function themesIn(page, themes, hasClasses, discovering, failure) {
  if (discovering) return null;
  const then = () => document.getElementById("find-themes")?.focus({ preventScroll: true });
  const named = () => Object.fromEntries([...document.querySelectorAll("[data-theme]")].map(({ dataset, value }) => [dataset.theme, value]));
  return [
    failure && note(failure, "error"),
    themes.length
      ? h("ul.list", {}, themes.map((one, place) => themeLine(page, one, place, then)))
      : h("p.quiet", {}, hasClasses ? "zsc can look for themes in the texts that your classes miss." : "zsc can read the texts and propose the themes that it finds in them."),
    h("div.actions", {},
      themes.length > 1 && button("Add them all", () => page.change("POST", "themes", { names: named() }).then(then)),
      button(themes.length ? "Look again" : "Find themes", () => page.change("POST", "jobs/discover"), "", { id: "find-themes" })),
  ];
}
