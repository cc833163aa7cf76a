"""In and out: sheets as spreadsheets, TOML and JSON, whole campaigns as JSON, and the log as Markdown."""
