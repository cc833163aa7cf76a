"""What the GM gets ready: prepared sets, sheets offstage, handouts and the board."""
