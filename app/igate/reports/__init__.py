"""Results to PDF and spreadsheet."""
