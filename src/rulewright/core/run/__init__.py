"""Running one action: its inputs, choices and outcome, and putting everything back if it fails."""
