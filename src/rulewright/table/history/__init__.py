"""Going back on what has happened: undo, redo and amending."""
