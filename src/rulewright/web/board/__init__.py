"""The board in a browser, and the table's screen. It knows no game: see the hooks in `core/presentation`."""
