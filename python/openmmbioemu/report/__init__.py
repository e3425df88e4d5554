"""The files that the analysis commands write: results.json, a CSV file for each table, and report.html."""
