"""Files and scripts."""
