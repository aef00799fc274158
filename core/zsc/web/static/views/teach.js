// Answer the texts that zsc would learn most from, or let a chat model do it.

import { button, card, count, field, fill, form, h, heading, note, percent, region } from "../dom.js";
import { chatWindow } from "../parts/chat.js";
import { historyCard } from "../parts/history.js";
import { jobPanel } from "../parts/job.js";
import { withResults } from "../parts/needs.js";
import { questions } from "../parts/questions.js";

export default function (page) {
  const head = heading("Teach zsc", "Click a class, press its number or type its name. Twenty answers help, and two hundred help a lot.",
    button("Next: check the result", () => page.go("check"), "primary"));
  const chat = chatWindow(page);
  return withResults(page, head, () => {
    const asking = questions(page, "taught", "Every text has been answered or skipped.");
    const learning = region(progressOf, "section.card.strip");
    const [server, history] = [chatCard(page), historyCard(page)];
    return {
      element: h("div.stack", {}, asking.element, learning, chat, server, history),
      update(state) {
        for (const part of [asking, server, history]) part.update(state);
        learning.show(state.results.estimate, state.answers, state.results.behind, Boolean(state.job), state.stopped.label);
      },
      leave: asking.leave,
    };
  }, chat);
}

function progressOf(estimate, answers, behind, busy, failure) {
  const status = !behind ? "" : busy ? " Learning…" : " Some are not learnt yet.";
  return [
    estimate && h("span.big", {}, percent(estimate.accuracy)),
    h("div", {},
      h("p.tally", {}, `${count(answers, "answer")}.${status}`),
      h("p.estimate.quiet", {}, estimate?.sentence ?? "An estimate of the accuracy appears when zsc has learnt your next answer."),
      failure && note(failure, "error")),
  ];
}

function chatCard(page) {
  const url = h("input", { type: "url", required: true, placeholder: "http://localhost:11434/v1" });
  const model = h("input", { required: true });
  const rows = h("input", { type: "number", required: true, min: 1, max: 5000, value: 200 });
  const consent = h("div.stack", { role: "status" });
  const job = jobPanel(page);
  const failure = region((text) => text && note(text, "error"));

  // Nothing is sent until the user has read what goes where, and has agreed to just that.
  function ask() {
    const agreed = { url: url.value, model: model.value, rows: Number(rows.value) };
    const { origin, host } = new URL(agreed.url);
    const forwards = /[-:]cloud$/i.test(agreed.model.trim()) ? " Ollama forwards the texts for a model with this name to ollama.com, even if Ollama runs on this computer." : "";
    const send = () => (fill(consent), page.change("POST", "jobs/chat", agreed));
    fill(consent,
      note(`zsc will send up to ${count(agreed.rows, "text")} from your files to the model “${agreed.model}” at ${origin}, with your classes, their descriptions and what you said the texts are. E-mail addresses and long numbers are masked. If the variable ZSC_CHAT_KEY holds a key, that is sent too.${forwards}`, "warning"),
      h("div.actions", {}, button(`Send to ${host}`, send, "primary"), button("Do not send", () => fill(consent))));
  }

  const details = form(ask,
    h("p.quiet", {}, "Any server that speaks OpenAI's protocol will do, such as Ollama on this computer."),
    h("div.filters", {}, field("Address of the server", url), field("Model", model), field("Number of texts", rows)),
    h("div.actions", {}, h("button", {}, "See what will be sent")));
  details.oninput = () => fill(consent);
  const element = h("div.stack", {}, job, failure, h("details.card", {}, h("summary", {}, "Let a chat model on a server answer"), details, consent));
  element.update = (state) => {
    job.show(state.job?.kind === "chat" && state.job);
    failure.show(state.stopped.chat);
  };
  return element;
}
