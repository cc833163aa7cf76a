"""From replies to what the terminal shows."""
