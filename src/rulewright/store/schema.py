"""What marks a file as a campaign, and the number of its format."""

APPLICATION_ID = int.from_bytes(b"RlWr")

FORMAT = 3
"""It is the file's `user_version`. Each earlier one has its step in `migrations/`."""
