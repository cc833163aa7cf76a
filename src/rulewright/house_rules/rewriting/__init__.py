"""Changes a file that somebody wrote, and keeps her comments, order and layout wherever it still says the same."""
