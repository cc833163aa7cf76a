"""The language of measures, conditions and house-rule steps: `ann.gold - bo.gold >= 3 and not ann.mood == glum`."""
