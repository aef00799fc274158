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

export const heading = (title, lead) => h("div.heading", {}, h("h1", { tabIndex: -1 }, title), h("p", {}, lead));

export const card = (title, ...children) => h("section.card", {}, title && h("h2", {}, title), children);

export const note = (text, kind = "info", ...actions) => h(`div.note.${kind}`, {}, h("p", {}, text), actions);

export const empty = (title, text, ...actions) =>
  h("section.card.empty", {}, h("h2", {}, title), h("p", {}, text), h("div.actions", {}, actions));

export const form = (submit, ...children) =>
  h("form.stack", { onsubmit: (event) => (event.preventDefault(), submit()) }, children);

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export function speak(text) {
  document.getElementById("spoken").textContent = text;
}
