"""The routes that are not pages."""
