for (const panel of document.querySelectorAll(".search")) {
  const field = (name) => panel.querySelector(`[name=${name}]`);
  const rows = [...panel.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => row.querySelector("[dir]").textContent.toLowerCase());
  panel.addEventListener("input", () => {
    const words = field("words").value.toLowerCase().split(/\s+/);
    const label = field("label").value;
    const [least, most] = [field("least").value || 0, field("most").value || 100].map(Number);
    rows.forEach((row, at) => {
      const confidence = Number(row.dataset.confidence);
      const hasLabel = !label || row.dataset.labels.split(" ").includes(label);
      row.hidden = !(hasLabel && least <= confidence && confidence <= most && words.every((word) => texts[at].includes(word)));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    panel.querySelector("output").textContent = `${shown || "None"} of these ${rows.length} texts match.`;
  });
}
