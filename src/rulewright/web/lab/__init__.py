"""The lab: one question of odds under several sets of house rules, side by side."""
