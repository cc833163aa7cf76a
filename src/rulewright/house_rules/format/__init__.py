"""What a house-rule file may say, as data: its shape, checking it, and reading it back in sentences."""
