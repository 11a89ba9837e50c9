"""Each chart is described once, as a `model.Chart`, and drawn by `plotly` for pages or `svg` for print."""
