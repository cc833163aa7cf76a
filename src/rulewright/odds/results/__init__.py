"""What a query gives back: a `Result` has an `Answer` for each side, which has `Odds` in each cell."""
