"""Results in plain words, shared by the pages, the reports and the command line."""
