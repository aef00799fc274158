// One act has one effect, and no typing is lost. These rules hold for every control, so no view repeats them.

let typedIn = null;

function listen(name, listener) {
  addEventListener(name, listener, { capture: true });
}

function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

listen("click", (event) => {
  // The second half of a double click would land on whatever the first half has put in that place.
  if (event.detail > 1) ignore(event);
  // A button that the pointer pressed does not keep the focus, or the next Enter would press it again.
  const pressed = event.detail > 0 && event.target.closest("button");
  if (!pressed) return;
  pressed.blur();
  pressed.closest('[tabindex="-1"]')?.focus({ preventScroll: true });
});

// Enter that is held down presses once.
listen("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) ignore(event);
});

// A field is saved when it reports a change, which a browser does not do for one that is taken away.
export function saveTyping(within = document) {
  if (within.contains(typedIn)) typedIn.dispatchEvent(new Event("change"));
}

listen("input", (event) => (typedIn = event.target));
listen("change", () => (typedIn = null));
for (const name of ["beforeunload", "pagehide"]) listen(name, () => saveTyping());
