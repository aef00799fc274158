// Choosing a text's classes, by mouse, by number key or by typing part of a name.

import { button, h, region } from "../dom.js";

const KEYS = 9;
const MOST_SHOWN = 30;
// A number below this one means "anything but" a class.
export const NONE_OF_THEM = 0;

export function picker(pick) {
  let choices = [], several = false, keys = KEYS, chosen = new Set(), other;
  const standsAlone = (number) => number <= NONE_OF_THEM || number === other;
  const search = h("input", { type: "search", placeholder: "Type to find a class", "aria-label": "Find a class", oninput: draw });
  const list = region(
    (shown, hidden, typing, pressed, keyed) => [
      shown.map(({ number, name, description }, place) =>
        button([place < (typing ? 1 : keyed) && h("kbd", {}, typing ? "↵" : place + 1), h("span", {}, name)], () => take(number), "choice", {
          id: `choice-${number}`,
          title: description || null,
          "aria-label": name,
          "aria-keyshortcuts": !typing && place < keyed ? place + 1 : null,
          "aria-pressed": pressed && pressed.includes(number),
        })),
      !shown.length && h("p.quiet", {}, "No class has that in its name."),
      hidden > 0 && h("p.quiet", {}, `Type to find the ${hidden} others.`),
    ],
    "div.choices",
  );
  const confirm = button([h("kbd", {}, "↵"), "Give these classes"], () => pick([...chosen]), "primary");

  function matching() {
    const wanted = search.value.trim().toLowerCase();
    const rank = ({ name }) => (name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2);
    return choices.filter(({ name }) => name.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b));
  }

  function draw() {
    const found = matching();
    list.show(found.slice(0, MOST_SHOWN), found.length - MOST_SHOWN, Boolean(search.value), several ? [...chosen] : null, keys);
    confirm.hidden = !several;
    confirm.disabled = !chosen.size;
  }

  function take(number) {
    search.value = "";
    if (!several || standsAlone(number)) pick([number]);
    else if (!chosen.delete(number)) chosen.add(number);
    draw();
  }

  const element = h("div.picker", {}, list, h("div.actions", {}, search, confirm));

  // A short list keeps its order, so that each key always means the same class. A long one starts with the likely.
  element.offer = (all, { options, results }, likely = [], given = []) => {
    const rank = ({ name }) => (likely.includes(name) ? likely.indexOf(name) : likely.length);
    choices = all.length > KEYS && !results?.scale.length ? all.toSorted((a, b) => rank(a) - rank(b)) : all;
    // With the classes 0 to 10, the key 7 must not mean the seventh of them.
    keys = choices.every(({ name }, place) => !/^\d/.test(name) || (parseFloat(name) === place + 1 && place < KEYS)) ? KEYS : 0;
    [several, search.value] = [options.multi_label, ""];
    other = all.find(({ name }) => name === results?.other)?.number;
    const marked = all.filter(({ number, name }) => several && !standsAlone(number) && given.includes(name));
    chosen = new Set(marked.map(({ number }) => number));
    draw();
  };

  element.isTyping = () => Boolean(search.value);

  element.key = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const numbered = keys && !search.value && /^[1-9]$/.test(event.key) && choices[event.key - 1];
    const onOtherControl = event.target.closest("a, summary, button:not(.choice)");
    if (numbered) {
      event.preventDefault();
      // A key that is held down would answer texts that nobody has read.
      if (!event.repeat) take(numbered.number);
    } else if (event.key === "Enter" && !onOtherControl && (search.value || chosen.size)) {
      event.preventDefault();
      if (!search.value) pick([...chosen]);
      else if (matching().length) take(matching()[0].number);
    } else if (event.key.length === 1 && event.key !== " ") {
      search.focus({ preventScroll: true });
    }
  };
  return element;
}
