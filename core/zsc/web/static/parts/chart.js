// The charts. Each figure is a button, which shows the rows behind it.

import { button, count, h, percent, shownName, span } from "../dom.js";

export const TONES = ["negative", "neutral", "positive"];
const ONE_COLUMN = 14;

export const legend = () => h("p.legend", {}, TONES.map((tone) => h("span", {}, h(`i.${tone}`), tone)));

// Each row has a `label` and a `share`. It may have `rows`, an `interval`, a `faint` bar, `tones` and an `outline`.
export function sharesChart(rows, pick) {
  const largest = Math.max(0.01, ...rows.map((row) => Math.max(row.share, row.faint ?? 0, row.interval?.[2] ?? 0)));
  const at = (share) => `${(100 * share) / largest}%`;
  const line = ({ label, outline: [depth, name] = [0, label], share, rows: own, interval, faint, tones }, place) => {
    const parts = tones?.map((part, tone) => part > 0 && h(`i.${TONES[tone]}`, { style: { flexGrow: 1000 * part } }));
    const said = tones?.map((part, tone) => `${percent(part / (tones[0] + tones[1] + tones[2] || 1))} ${TONES[tone]}`).join(", ");
    return h("li", {}, button([
      h("span.name", { style: { paddingLeft: `${depth}em` } }, shownName(name)),
      h("span.track", {},
        h(`span.bar${interval && !tones ? ".faint" : ""}`, { style: { width: at(tones ? share : (faint ?? share)) } }, parts),
        interval && h("span.interval", { style: { left: at(interval[1]), width: at(interval[2] - interval[1]) } }),
        interval && h("span.point", { style: { left: at(share) } })),
      h("span.figure", {}, percent(share)),
      h("span.figure.quiet", {}, interval ? span(interval[1], interval[2]) : count(own, "row")),
      said && h("span.unseen", {}, said),
    ], ({ target }) => pick({ label: target.matches("i") ? `${label}=${target.className}` : label }), "", { id: `share-${place}`, title: said }));
  };
  return [h(`ul.chart${rows.length > ONE_COLUMN ? ".many" : ""}`, {}, rows.map(line)), rows.some(({ tones }) => tones) && legend()];
}

// The corrected shares of a table. The pale bar is zsc's own count.
export const intervalChart = ({ shares }, pick) =>
  sharesChart(shares.filter((one) => one.is_class).map((one) => ({ ...one, share: one.share[0], interval: one.share, faint: one.uncorrected })), pick);

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function trend(shares) {
  // The intervals fill the height, so a line is steep only if its change is large beside them.
  const [bottom, top] = [Math.min(...shares.map((one) => one[1])), Math.max(...shares.map((one) => one[2]))];
  const points = (which) => shares.map((one, at) => `${2 + (116 * at) / (shares.length - 1)},${28 - (26 * (one[which] - bottom)) / (top - bottom || 1)}`);
  return svg("svg", { viewBox: "0 0 120 30", width: 120, height: 30, role: "img", "aria-label": `From ${percent(shares[0][0])} to ${percent(shares.at(-1)[0])}` },
    svg("polygon", { points: [...points(1), ...points(2).reverse()].join(" ") }), svg("polyline", { points: points(0).join(" ") }));
}

export const byName = (name) => (name === "file" ? "wave" : name.replace(/\+file$/, " and wave"));

// A class on each line and a group in each column. It is one stop for Tab, and the arrow keys move within it.
export function breakdownTable({ name, is_trend: isTrend, groups }, shares, pick) {
  const largest = Math.max(0.01, ...groups.flatMap((group) => group.shares.map(([share]) => share)));
  const timed = groups.filter(({ value }) => value !== "(missing)");
  const cell = (group, column, label, line) => {
    const [share, low, high, isStarred] = group.shares[line];
    const text = [h("span", {}, percent(share), isStarred && [h("span.star", { "aria-hidden": true }, "★"), h("span.unseen", {}, "significant")]), h("small", {}, span(low, high))];
    const figure = button(text, () => pick({ label, by: name, value: group.value }), isStarred ? "starred" : "", { id: `cell-${name}-${line}-${column}`, tabIndex: line || column ? -1 : 0 });
    figure.style.setProperty("--heat", `${Math.round((30 * share) / largest)}%`);
    return h("td", {}, figure);
  };
  function onkeydown(event) {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const [line, column] = event.target.id.split("-").slice(-2).map(Number);
    const next = document.getElementById(`cell-${name}-${line + down}-${column + right}`);
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
  return h("div.wide", {}, h("table.breakdown", { onkeydown },
    h("thead", {}, h("tr", {}, h("th", {}, "Class"), isTrend && h("th", {}, "Trend"),
      groups.map(({ value, rows, small }) => h("th", {}, value, h("small", {}, count(rows, "row"), small && ", small"))))),
    h("tbody", {}, shares.map(({ label, outline: [depth, own] }, line) => h("tr", {},
      h("th", { scope: "row", style: { paddingLeft: `${depth}em` } }, shownName(own)),
      isTrend && h("td", {}, trend(timed.map((group) => group.shares[line]))),
      groups.map((group, column) => cell(group, column, label, line)))))));
}

// Values such as effects, as bars on either side of 0. Each row is a name, a value and perhaps its interval.
export function signedChart(rows) {
  const values = rows.flatMap(([, ...own]) => own);
  const [from, reach] = [Math.min(0, ...values), Math.max(0.01, ...values)];
  const at = (value) => (100 * (value - from)) / (reach - from);
  const between = (low, high) => ({ style: { left: `${at(low)}%`, width: `${at(high) - at(low)}%` } });
  return h(`ul.chart${rows.length > ONE_COLUMN ? ".many" : ""}`, {}, rows.map(([name, value, low, high]) => h("li", {}, h("div", {},
    h("span.name", {}, shownName(name)),
    h("span.track", {}, value !== null && [
      h(`span.bar.faint${value < 0 ? ".harm" : ""}`, between(Math.min(value, 0), Math.max(value, 0))),
      low !== undefined && h("span.interval", between(low, high))]),
    h("span.figure", {}, value?.toFixed(2) ?? "–"),
    h("span.figure.quiet", {}, value === null ? "too few rows" : low !== undefined && `${low.toFixed(2)} to ${high.toFixed(2)}`)))));
}
