"""The commands that start a campaign, or tell what there is."""
