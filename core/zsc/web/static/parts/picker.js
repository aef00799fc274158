// Choosing a text's classes and tones, by mouse, by number key or by typing words of a name.

import { button, h, region } from "../dom.js";
import { TONES } from "./chart.js";

const KEYS = 9;
const LIKELY = 5;
const MOST_SHOWN = 60;
const TONE_KEYS = { "-": "negative", 0: "neutral", "+": "positive", "=": "positive" };
// A number below this one means "anything but" a class.
const NONE_OF_THEM = 0;

export const withNone = ({ choices, results }) =>
  results?.other || choices.some(({ number }) => number <= NONE_OF_THEM) ? choices : [...choices, { number: NONE_OF_THEM, name: "None of these", isNone: true }];

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

let pickers = 0;

// `pick` gets the `classes`, the `tones` and the `names` of an answer.
export function picker(pick) {
  // `chosen` has each class that is marked, with its tone.
  let choices = [], keyed = [], likely = [], several = false, hasTones = false, chosen = new Map(), other;
  const id = `picker-${pickers++}`;
  const standsAlone = ({ number }) => number <= NONE_OF_THEM || number === other;
  const numbered = (number) => choices.find((one) => one.number === number);
  const search = h("input", { type: "search", placeholder: "Type to find a class", "aria-label": "Find a class", oninput: draw });
  const choice = (one, key, pressed, place) =>
    button([key && h("kbd", { "aria-hidden": true }, key), h("span", {}, one.name)], () => take(one), "choice", {
      id: `${id}-${place}-${one.number}`, title: one.description || null, "aria-keyshortcuts": Number(key) || null, "aria-pressed": pressed && pressed.includes(one.number),
    });
  const first = region((shown, pressed) => shown.map((one, place) => choice(one, place + 1, pressed, "likely")), "div.choices.likely");
  const list = region((shown, hidden, keys, pressed) => [
    shown.map((one, place) => choice(one, keys[place], pressed, "all")),
    !shown.length && h("p.quiet", {}, "No class has those words in its name."),
    hidden > 0 && h("p.quiet", {}, `Type to find the ${hidden} others.`),
  ], "div.choices");
  const tones = region((marked) => marked.map(([number, own], place) => h("div.tones", { role: "group", "aria-label": `The tone of ${numbered(number).name}` },
    h("strong", {}, numbered(number).name),
    TONES.map((tone, at) => button([place === marked.length - 1 && h("kbd", { "aria-hidden": true }, "−0+"[at]), tone], () => (chosen.set(number, tone), draw()), tone,
      { id: `${id}-${tone}-${number}`, "aria-pressed": own === tone })))), "div.actions");
  const confirm = button([h("kbd", { "aria-hidden": true }, "↵"), "Give these classes"], give, "primary");

  function matching() {
    const wanted = plain(search.value.trim()), words = wanted.split(/\s+/);
    const rank = ({ name }) => (!wanted || plain(name) === wanted ? 0 : plain(name).startsWith(wanted) ? 1 : 2);
    return choices.filter(({ name }) => words.every((word) => plain(name).includes(word))).sort((a, b) => rank(a) - rank(b));
  }

  function draw() {
    const found = matching(), pressed = several ? [...chosen.keys()] : null;
    first.show(likely, pressed);
    list.classList.toggle("dense", choices.length > KEYS);
    list.show(found.slice(0, MOST_SHOWN), found.length - MOST_SHOWN, search.value ? ["↵"] : keyed === choices ? keyed.map((_, place) => place + 1) : [], pressed);
    tones.show(hasTones ? [...chosen] : []);
    confirm.hidden = !several;
    confirm.disabled = !chosen.size || (hasTones && [...chosen.values()].includes(undefined));
  }

  function give(given = chosen) {
    const marked = given instanceof Map ? given : chosen;
    const names = [...marked].map(([number, tone]) => numbered(number).name + (tone ? ` (${tone})` : ""));
    pick({ classes: [...marked.keys()], tones: [...marked.values()].filter(Boolean), names });
  }

  function take(one) {
    search.value = "";
    if (!several || one.isNone || (standsAlone(one) && !hasTones)) give(new Map([[one.number]]));
    else if (!chosen.delete(one.number)) {
      chosen = new Map([...chosen].filter(([number]) => !standsAlone(one) && !standsAlone({ number })));
      chosen.set(one.number, undefined);
    }
    draw();
  }

  const element = h("div.picker", {}, first, list, h("div.actions", {}, search, tones, confirm));

  // The list keeps its order, so that a class is always in the same place. Above a long one stand the likeliest.
  element.offer = (all, { options, results }, { likely: ranked = [], labels = [], sentiments = [] } = {}) => {
    [choices, several, hasTones, search.value] = [all, options.multi_label, options.sentiment, ""];
    // With the classes 0 to 10, the key 7 must not mean the seventh of them.
    const hasKeys = all.every(({ name }, place) => !/^\d/.test(name) || (parseFloat(name) === place + 1 && place < KEYS));
    const named = (name) => all.find((one) => one.name === name);
    likely = hasKeys && all.length > KEYS ? ranked.slice(0, LIKELY).map(named).filter(Boolean) : [];
    keyed = hasKeys && all.length <= KEYS ? all : likely;
    other = named(results?.other)?.number;
    const marked = labels.map((name, at) => [named(name), sentiments[at]]).filter(([one]) => several && one && !standsAlone(one));
    chosen = new Map(marked.map(([one, tone]) => [one.number, tone]));
    draw();
  };

  element.isTyping = () => Boolean(search.value);

  element.key = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const byKey = !search.value && /^[1-9]$/.test(event.key) && keyed[event.key - 1];
    const onOtherControl = event.target.closest("a, summary, button:not(.choice, .tones button)");
    if (byKey) {
      event.preventDefault();
      // A key that is held down would answer texts that nobody has read.
      if (!event.repeat) take(byKey);
    } else if (hasTones && chosen.size && !search.value && TONE_KEYS[event.key]) {
      event.preventDefault();
      chosen.set([...chosen.keys()].at(-1), TONE_KEYS[event.key]);
      draw();
    } else if (event.key === "Enter" && !onOtherControl && (search.value || !confirm.disabled)) {
      event.preventDefault();
      if (!search.value) give();
      else if (matching().length) take(matching()[0]);
    } else if (event.key.length === 1 && event.key !== " ") {
      search.focus({ preventScroll: true });
    }
  };
  return element;
}
