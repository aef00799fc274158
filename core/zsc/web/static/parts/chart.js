// Each class's share as a bar, with its interval where there is one.

import { h, percent } from "../dom.js";

// Each row has a name and a share. It may have a number of rows, or an interval with a `low` and a `high`.
export function sharesChart(rows, lastHeading) {
  const largest = Math.max(0.01, ...rows.map((row) => Math.max(row.share, row.interval?.high ?? 0)));
  const at = (share) => `${(100 * share) / largest}%`;
  const line = ({ name, share, rows: count, interval }) =>
    h("tr", {},
      h("th", { scope: "row" }, name),
      h("td.drawn", { "aria-hidden": true }, h("div.track", {},
        h(`div.bar${interval ? ".faint" : ""}`, { style: { width: at(share) } }),
        interval && h("div.interval", { style: { left: at(interval.low), width: at(interval.high - interval.low) } }),
        interval && h("div.point", { style: { left: at(interval.estimate) } }))),
      h("td.figure", {}, percent(interval?.estimate ?? share)),
      h("td.figure.quiet", {}, interval ? `${percent(interval.low)} to ${percent(interval.high)}` : count.toLocaleString("en")));
  const headings = [h("th", {}, "Class"), h("td", { "aria-hidden": true }), h("th.figure", {}, "Share"), h("th.figure", {}, lastHeading)];
  return h("div.tall", { tabIndex: 0, role: "group", "aria-label": "Shares" },
    h("table.chart", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows.map(line))));
}
