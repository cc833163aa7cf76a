"""What the GM keeps out of play: prepared sets, and sheets that are offstage."""
