// Building elements. A string always becomes a text node, so no user's text is ever read as markup.

import { saveTyping } from "./acts.js";

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (key === "style") Object.assign(element.style, value);
    else if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// A part of the page that is drawn again only when what it shows has changed. The focus stays where it was.
export function region(draw, tag = "div.stack") {
  const element = h(tag);
  let drawn;
  element.show = (...shown) => {
    const key = JSON.stringify(shown);
    if (key === drawn) return;
    drawn = key;
    saveTyping(element);
    const focused = element.contains(document.activeElement) && document.activeElement.id;
    fill(element, draw(...shown));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  };
  return element;
}

export const button = (text, onclick, kind = "", more = {}) =>
  h(`button${kind && "."}${kind}`, { type: "button", onclick, ...more }, text);

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

export const select = (options, chosen, properties) =>
  h("select", properties, options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

export const tick = (label, properties) => h("label.tick", {}, h("input", { type: "checkbox", ...properties }), label);

export const heading = (title, lead, ...actions) =>
  h("div.heading", {}, h("div", {}, h("h1", { tabIndex: -1 }, title), h("p", {}, lead)), h("div.actions", {}, actions));

export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);

export const note = (text, kind = "info", ...actions) => h(`div.note.${kind}`, {}, h("p", {}, text), actions);

// One banner at a time. Each of `notes` has the arguments of `note`, and the most urgent comes first.
export function banner() {
  let at = 0, shown;
  const element = region((notes, place) => {
    const more = notes.length > 1 && button(`${place + 1} of ${notes.length}: next`, () => (at++, element.set(...shown)), "plain", { id: "next-note" });
    return notes.length > 0 && note(notes[place][0], notes[place][1], more);
  }, "div.stack.banner");
  element.set = (...notes) => {
    shown = notes.filter((one) => one?.[0]);
    element.show(shown, at % Math.max(shown.length, 1));
  };
  return element;
}

export const empty = (title, text, ...actions) =>
  h("section.card.empty", {}, h("h2", {}, title), h("p", {}, text), h("div.actions", {}, actions));

export const form = (submit, ...children) =>
  h("form.stack", { onsubmit: (event) => (event.preventDefault(), submit()) }, children);

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export const span = (low, high) => `${Math.round(100 * low)} to ${Math.round(100 * high)}%`;

export const when = (seconds) => new Date(1000 * seconds).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

export const shownName = (label) => (label === "(none)" ? "None of these" : label.replace(/=(negative|neutral|positive)$/, " ($1)"));

export function speak(text) {
  document.getElementById("spoken").textContent = text;
}
