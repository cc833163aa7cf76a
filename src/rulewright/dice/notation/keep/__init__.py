"""The odds of a pool that keeps or drops some of its dice, with a method for each kind of pool."""
