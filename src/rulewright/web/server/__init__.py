"""The running process: where it listens, the campaign's thread, the live streams and the workers."""
