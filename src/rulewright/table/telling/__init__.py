"""The words and pictures of a campaign: talk, whispers, handouts and recaps."""
