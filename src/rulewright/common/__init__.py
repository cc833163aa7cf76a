"""What every other package uses: errors, wording, and the limits on work."""
