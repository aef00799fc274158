// What the server is working on, with the time left and a way to stop it.

import { button, fill, h, speak } from "../dom.js";

const TITLES = { label: "Labelling your texts", chat: "The chat model is teaching", discover: "Looking for themes" };

function timeLeft(seconds) {
  if (seconds < 8) return "a few seconds";
  if (seconds < 55) return `about ${10 * Math.round(seconds / 10)} seconds`;
  return seconds < 90 ? "about a minute" : `about ${Math.round(seconds / 60)} minutes`;
}

export function jobPanel(page) {
  const title = h("strong");
  const detail = h("span.quiet");
  const notice = h("small");
  const bar = h("progress", { max: 1, "aria-label": "Progress of this step" });
  const cancel = button("Cancel", () => page.change("DELETE", "jobs"));
  const element = h("section.card.job", { hidden: true }, h("div", {}, title, detail), cancel, bar, notice);
  element.show = (job) => {
    if (element.hidden === Boolean(job)) speak(job ? TITLES[job.kind] : "The work has ended.");
    element.hidden = !job;
    if (!job) return;
    const left = job.seconds_left === null ? "" : `: ${timeLeft(job.seconds_left)} left in this step`;
    fill(title, TITLES[job.kind]);
    fill(detail, `${job.step ?? "Loading the models, and learning from the texts"}${left}.`);
    fill(notice, job.notice);
    if (job.share === null) bar.removeAttribute("value");
    else bar.value = job.share;
  };
  return element;
}
