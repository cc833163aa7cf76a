"""Dice notation: `grammar` reads a text into a `tree`, from which come its `rolling`, its `odds` and its `words`."""
