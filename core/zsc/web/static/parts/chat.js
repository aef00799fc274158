// Teaching through any chat window: a prompt to copy, and a box for the reply.

import { button, count, field, fill, form, h, note, region } from "../dom.js";

export function chatWindow(page) {
  const said = h("div.stack", { role: "status" });
  const shown = h("textarea", { readOnly: true, rows: 6, "aria-label": "The prompt", onfocus: () => shown.select() });
  const seeing = h("details", { hidden: true }, h("summary", {}, "See the prompt"), shown);
  const reply = h("textarea", { rows: 5, required: true, spellcheck: false });

  // Safari lets a page copy only within the click, so the clipboard is given a promise.
  async function copy(kind) {
    fill(said, note("Making the prompt…"));
    const made = page.call("GET", `prompts/${kind}`);
    const content = made.then((text) => new Blob([text], { type: "text/plain" }));
    content.catch(() => {});
    const copied = await (async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]))().then(() => true, () => false);
    await made.then((text) => {
      Object.assign(seeing, { hidden: false, open: !copied });
      shown.value = text;
      fill(said, note(copied ? "Copied. Paste it into your chat, and bring back the reply." : "The browser would not copy it. Copy it from the box."));
    }, (error) => fill(said, note(error.message, "error")));
  }

  const use = () => page.attempt(() => page.call("POST", "replies", { text: reply.value }).then(({ read, warnings }) => {
    reply.value = "";
    seeing.hidden = true;
    fill(said, read.map((text) => note(text)), warnings.map((text) => note(text, "warning")));
  }, (error) => fill(said, note(error.message, "error"))));

  const forget = (what, path) => button("Forget", () => confirm(`Forget the chat's ${what}?`) && (fill(said), page.change("POST", path, { author: page.author })), "plain", { "aria-label": `Forget the chat's ${what}` });
  const steps = region((described, classes, answers, labelled, about) => {
    return [
      h("h2", {}, "1. Let it describe the classes"),
      h("small", {}, "This prompt holds your classes, and none of your texts.", !about && " It works best if you say what the texts are, under Classes."),
      h("div.actions", {},
        button("Copy the prompt for the classes", () => copy("knowledge"), "", { id: "copy-knowledge" }),
        described > 0 && [h("span.answered", {}, `${described} of ${classes} done`), forget("descriptions", "forget/written")]),
      h("h2", {}, "2. Let it label up to 200 rows"),
      h("small", {}, "This prompt holds texts from your file. E-mail addresses, telephone numbers and long numbers are masked, but names are not."),
      h("div.actions", {},
        button("Copy the prompt with rows", () => copy("answers"), "", { id: "copy-answers", disabled: !labelled }),
        answers > 0 && [h("span.answered", {}, count(answers, "answer")), forget("answers", "forget/answers")]),
    ];
  });
  const element = h("details.card", {},
    h("summary", {}, "Get better labels from any chat window"),
    h("p.quiet", {}, "Copy a prompt, paste it into a chat such as ChatGPT, Claude or Copilot, and paste its reply here. You need no key."),
    h("div.columns", {}, steps, form(use, field("The chat's reply", reply), h("div.actions", {}, h("button", {}, "Use the reply")))),
    said, seeing);
  element.update = (state) => {
    element.hidden = !state.rows || !state.classes.length;
    steps.show(state.described, state.classes.length, state.chat_answers, Boolean(state.results), state.options.about);
  };
  return element;
}
