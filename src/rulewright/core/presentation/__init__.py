"""What a game may say about its screens, its demo, its questions and its outlook. None of it changes a rule."""
