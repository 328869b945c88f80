"""Results as words, figures, a report and exports."""
