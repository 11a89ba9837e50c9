// Draws each .chart from the JSON inside it, then sends it a bubbling "chart:drawn" event.
// Plotly is large, so only a page with a chart loads it.
(() => {
  const source = document.currentScript.dataset.plotly;
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, responsive: true };
  const drawn = new Set();
  let loading;

  const loadPlotly = () => loading ??= new Promise((resolve) => {
    document.head.append(Object.assign(document.createElement("script"), { src: source, onload: resolve }));
  });

  const ends = ["x0", "x1", "y0", "y1"];
  const isOpen = (shape) => ends.some((end) => shape[end] === null);

  // A shaded range with an open end runs to the edge of the range that Plotly chose.
  function closeEnds(element, shapes) {
    const change = { shapes };
    for (const shape of shapes) {
      for (const end of ends.filter((end) => shape[end] === null)) {
        const range = element.layout[`${end[0]}axis`].range;
        shape[end] = range[end[1]];
        change[`${end[0]}axis.range`] = [...range];
      }
    }
    return Plotly.relayout(element, change);
  }

  async function draw(element) {
    const { data, layout } = JSON.parse(element.querySelector("script").textContent);
    const shapes = layout.shapes;
    // On a touch screen, dragging a chart should scroll the page.
    const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    await loadPlotly();
    await Plotly.newPlot(element, data, { dragmode, ...layout, shapes: shapes.filter((s) => !isOpen(s)) }, config);
    if (shapes.some(isOpen)) await closeEnds(element, shapes);
    element.dispatchEvent(new CustomEvent("chart:drawn", { bubbles: true }));
  }

  function drawNew() {
    for (const element of drawn) {
      if (element.isConnected) continue;
      window.Plotly?.purge(element);
      drawn.delete(element);
    }
    for (const element of document.querySelectorAll(".chart")) {
      // A folded chart has no width yet.
      if (drawn.has(element) || element.closest("details:not([open]), [hidden]")) continue;
      drawn.add(element);
      draw(element);
    }
  }

  drawNew();
  document.addEventListener("htmx:after:settle", drawNew);
  document.addEventListener("toggle", drawNew, true);
})();

// Makes a drag across a drawn chart call `use` with the range of x that it covered.
function onRangeDragged(chart, use) {
  Plotly.relayout(chart, { dragmode: "select", selectdirection: "h" });
  chart.on("plotly_selected", async (selected) => {
    if (!selected?.range) return;
    await Plotly.update(chart, { selectedpoints: null }, { selections: [] });
    use(selected.range.x);
  });
}
