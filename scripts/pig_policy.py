"""Draws docs/designing/charts/pig-policy.svg from the rule in examples/pig.py: python scripts/pig_policy.py"""

from pathlib import Path

from rulewright.catalog import load_variants
from rulewright.protocol import answer
from rulewright.reports.charts import Chart, Series, draw

ROOT = Path(__file__).parents[1]
GOAL = 100
QUESTION = {
    "op": "odds",
    "rules": "pig",
    "sheets": {"ann": {}},
    "steps": [{"action": "throw", "args": {"player": "ann"}}],
    "until": "ann.won",
    "measure": "count(outcome.turn_over)",
    "best": "min",
}

if __name__ == "__main__":
    load_variants(ROOT / "examples" / "pig.py")
    (policy,) = answer(QUESTION)["advice"]["policy"]
    bank_at = {score: GOAL - score for score in range(GOAL) if score != 1}  # nobody can score 1
    for *values, option in policy["rows"]:
        seen = dict(zip(policy["fields"], values, strict=True))
        if option == "bank":
            score = seen["ann.score"]
            bank_at[score] = min(bank_at[score], seen["ann.pot"] + seen["dice"])
    series = [Series("Best play", list(bank_at.values()))]
    chart = Chart("Pig alone: the smallest pot to bank", list(bank_at), series, "Score", "Pot", chances=False)
    (ROOT / "docs" / "designing" / "charts" / "pig-policy.svg").write_bytes(draw(chart))
    print(bank_at)
