"""Each chart, defined once for the explorer, the report, files and notebooks."""
