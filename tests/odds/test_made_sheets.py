from rulewright.protocol import answer


def test_a_later_step_can_name_a_sheet_by_the_id_that_a_rule_gave_it():
    steps = [
        {"action": "summon", "args": {"block": "Tribal Warrior", "count": 2}},
        {"action": "damage", "args": {"target": "tribal_warriors", "amount": 1}},
    ]
    reply = answer({"op": "odds", "rules": "acid-age", "steps": steps, "measure": "tribal_warriors.health"})
    assert reply["mean"] == "3"
