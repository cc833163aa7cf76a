"""Running an action on the truth and on what players see, and making an event of it."""
