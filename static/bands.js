// A suspect's bands: dragging on the plot fills the fields, and the fields move the shading.
// The page is swapped from suspect to suspect, so everything is looked up when it is needed.
(() => {
  const fields = (side) => ["low", "high"].map((end) => document.querySelector(`#bands [name=${side}_${end}]`));

  function shade() {
    const plot = document.getElementById("relation");
    if (!plot?.layout) return;
    const shapes = plot.layout.shapes.filter((shape) => shape.xref !== "x");
    for (const [side, name] of [["good", "Good band"], ["bad", "Bad band"]]) {
      const [x0, x1] = fields(side).map((field) => field.valueAsNumber);
      const fillcolor = getComputedStyle(plot).getPropertyValue(`--${side}`);
      const look = { type: "rect", fillcolor, opacity: 0.14, line: { width: 0 }, layer: "below", showlegend: true };
      if (x0 <= x1) shapes.push({ ...look, name, xref: "x", x0, x1, yref: "paper", y0: 0, y1: 1 });
    }
    Plotly.relayout(plot, { shapes });
  }

  function set(side, band) {
    fields(side).forEach((field, end) => { field.value = band?.[end] ?? ""; });
    document.querySelector("#bands button").classList.remove("quiet");
    shade();
  }

  document.addEventListener("chart:drawn", ({ target }) => {
    if (target.id !== "relation" || !fields("good")[0]) return;
    onRangeDragged(target, ([low, high]) => {
      const digits = Math.min(20, Math.max(0, 1 - Math.floor(Math.log10(high - low))));
      set(document.querySelector("#bands [name=dragging]:checked").value, [low, high].map((end) => end.toFixed(digits)));
    });
  });
  document.addEventListener("input", ({ target }) => target.matches("#bands [type=number]") && shade());
  document.addEventListener("click", ({ target }) => {
    for (const [side, band] of Object.entries(JSON.parse(target.dataset.bands ?? "{}"))) set(side, band);
  });
})();
