"""From a column of cells to numbers, times or labels."""
