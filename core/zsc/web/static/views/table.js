// The shares with their intervals, by wave and by other columns, and the workbook.

import { banner, button, card, field, h, heading, region, select, tick } from "../dom.js";
import { breakdownTable, byName, intervalChart, signedChart } from "../parts/chart.js";
import { fetched, lagNote, withResults } from "../parts/needs.js";
import { rowsDialog } from "../parts/rows.js";
import { downloader } from "../parts/transfer.js";

const PERIODS = ["month", "quarter", "year"];

export default function (page) {
  const head = heading(`The table for ${page.state.name}`, "Choose any figure to read its rows.",
    downloader(page, "Download the web page", "table"), downloader(page, "Download the workbook", "workbook", "primary"));
  return withResults(page, head, () => {
    let layout, changes = 0;
    const [lag, notes, dialog] = [lagNote(page), banner(), rowsDialog(page)];
    async function set(change) {
      layout = { ...layout, ...change };
      if (await page.change("PUT", "table", { layout })) want(`${page.state.results.version} ${++changes}`);
    }
    const controls = region((...shown) => controlsOf(set, () => layout, ...shown), "section.card");
    const figures = region((table) => !table ? h("p.quiet", {}, "Working out the figures…") : table.shares && [
      table.findings.length > 0 && card("What differs", h("ul.findings", {}, table.findings.map((text) => h("li", {}, text)))),
      card(table.checked ? "Corrected shares" : "Shares", intervalChart(table, dialog.pick), h("p.quiet", {}, table.notes.join(" "))),
      table.by.map((one) => card(`By ${byName(one.name)}`, breakdownTable(one, table.shares, dialog.pick))),
      table.by.length > 0 && h("p.quiet", {}, table.key),
      table.about_drivers && card(`Effects on ${table.layout.score}`,
        signedChart(table.drivers.map(([label, effect, isSmall]) => (isSmall ? [label, null] : [label, ...effect]))), h("p.quiet", {}, table.about_drivers)),
    ]);
    const want = fetched(page, "table", (table) => {
      layout ??= table.layout;
      controls.show(table.layout, table.columns, table.numbers, page.state.samples.length > 1, table.by?.some((one) => one.is_trend && one.name !== "file") || table.layout.period !== "month" || Boolean(table.problem));
      notes.set([table.problem, "error"], ...(table.warnings ?? []).map((text) => [text, "warning"]),
        [table.shares && !table.checked && "These shares count zsc's mistakes too. To correct them, finish a sample under Check."]);
      figures.show(table);
    });
    figures.show(null);
    return {
      element: h("div.stack", {}, controls, notes, figures, lag, dialog),
      update: (state) => (lag.update(state), dialog.update(state), want(`${state.results.version} ${changes}`)),
    };
  });
}

function controlsOf(set, latest, layout, columns, numbers, hasWaves, hasDates) {
  // A column that is chosen stays in its list though its wave is gone, or the user could not choose None.
  const options = (first, names, chosen) => [["", first], ...[...new Set([...names, chosen])].filter(Boolean).map((name) => [name, name])];
  const chooser = (label, name, choices) => field(label, select(choices, layout[name] ?? "", { id: name, onchange: ({ target }) => set({ [name]: target.value || null }) }));
  const toggle = (label, name) => tick(label, { id: name, checked: layout[name], onchange: ({ target }) => set({ [name]: target.checked }) });
  return [
    h("div.filters", {},
      field("Compare by", select(options("Add a column", columns.filter((name) => !layout.by.includes(name))), "", { id: "by", onchange: ({ target }) => target.value && set({ by: [...latest().by, target.value] }) })),
      hasDates && chooser("Dates by", "period", PERIODS.map((name) => [name, name])),
      chooser("Weight", "weight", options("None", numbers, layout.weight)),
      chooser("Rating to explain", "score", options("None", numbers, layout.score))),
    h("div.actions", {},
      layout.by.map((name) => button([name, h("span", { "aria-hidden": true }, "×")], () => set({ by: latest().by.filter((own) => own !== name) }), "chip", { "aria-label": `Stop comparing by ${name}` })),
      hasWaves && layout.by.length > 0 && toggle("Compare the waves within each group", "cross"),
      toggle("These rows are all there is, and not a sample", "census")),
  ];
}
