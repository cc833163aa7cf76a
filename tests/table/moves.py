"""Random requests that someone at a table might make. Many are refused, which is part of the test."""

KID = {"age": 9, "spirit": 3, "muscle": 2, "positive": ["Brave"]}
FIGURE = {"fierce": 2, "primal": 1, "presence": 1, "max_health": 9, "items": [{"name": "club"}]}
PARTIES = {"lf1": KID, "lf2": KID, "acid-age": FIGURE}
NEW_IDS = ("x", "y")
"""So few that open and secret sheets often want the same one."""


def house_rules(game, high=3):
    """A counter, a choice after some rolls, and two actions that read another sheet's numbers."""
    stat, rolls = ("fierce", ["check", "attack"]) if game == "acid-age" else ("spirit", ["quiz"])
    sheet, amount = ("target", "amount") if game == "acid-age" else ("kid", "boxes")
    again = [
        {"choose": "Spend a Luck?", "among": ["keep", "retry"], "as": "choice"},
        {"set": "who.luck", "to": "who.luck - 1", "when": "choice == retry"},
        {"retry": True, "when": "choice == retry"},
    ]
    foe = {"foe": "sheet"}
    return {
        "extends": game,
        "fields": {"luck": {"start": 1, "high": high}},
        "after": [{"action": rolls, "when": "who.luck > 0", "steps": again}],
        "actions": {
            "rub": {"needs": f"who.luck < {high}", "steps": [{"set": "who.luck", "to": "who.luck + 1"}]},
            "taunt": {"inputs": foe, "steps": [{"roll": f"(foe.{stat})d6", "as": "total"}]},
            "envy": {
                "inputs": foe,
                "steps": [{"play": "heal", "args": {sheet: "who", amount: f"who.{stat} - foe.{stat}"}}],
            },
        },
    }


def move(game, rng, who, ids, *, gm):
    """An action for a sheet: one that its player could take, or any."""
    other, small, new = rng.choice([id for id in ids if id != who] or ["c"]), rng.randint(1, 3), rng.choice(NEW_IDS)
    own, hers = (_acid_age if game == "acid-age" else _little_fears)(rng, who, other, small, new)
    own += [
        ("write-notes", {"sheet": who, "notes": f"Note {rng.randrange(10**6)}."}),
        rng.choice([("rub", {"who": who}), *((name, {"who": who, "foe": other}) for name in ("taunt", "envy"))]),
    ]
    hers += [
        ("add-condition", {"sheet": who, "condition": str(small)}),
        rng.choice([("rename", {"sheet": who, "name": f"{who.upper()}{small}"}), ("remove", {"sheet": who})]),
    ]
    action, args = rng.choice(own + hers if gm else own)
    return {"action": action, "args": args}


def table_move(game, rng, ids):
    """One of the GM's requests that is no action."""
    who, new, small, coin = rng.choice(ids), rng.choice(NEW_IDS), rng.randint(1, 3), rng.random() < 0.5
    option = "defending_bonus" if game == "acid-age" else rng.choice(["fear_limit", "quiz_target"])
    return rng.choice(
        [
            {"op": "add", "sheets": {new: {"name": new.upper(), **PARTIES[game]}}, "hidden": coin},
            {"op": "options", "options": {option: small + (0 if game == "acid-age" else 6)}},
            {"op": "options", "rules": house_rules(game, small)},
            {"op": "options", "rules": "lf2" if game == "lf1" else game},
            {"op": "settings", "values": {rng.choice(["odds", "open_claims"]): coin}},
            {"op": "scene", "values": {} if game == "acid-age" else {"difficulty": small - 1}},
            {"op": "note", "text": "Rain.", "secret": False},
            {"op": "hide", "sheet": who},
            {"op": "evening", "do": rng.choice(["start", "end"])},
        ]
    )


def board_move(game, rng, ids):
    """The board is small, so that areas often catch someone."""
    who, x, y = rng.choice(ids), rng.randint(0, 6), rng.randint(0, 6)
    area = rng.choice([{"circle": {"x": x, "y": y, "radius": 3}}, {"line": {"from": [0, y], "to": [6, x], "width": 2}}])
    action, args = ("damage", {"amount": 1}) if game == "acid-age" else ("hurt", {"boxes": 1})
    return rng.choice(
        [
            *[{"op": "place", "sheet": who, "x": x, "y": y}] * 4,
            *[{"op": "play", "action": action, "args": args, "area": area}] * 2,
            {"op": "place", "sheet": who, "off": True},
            rng.choice(
                [{"op": "board", "width": 5 + x, "height": 6, "stretch": y < 3}] * 3 + [{"op": "board", "clear": True}]
            ),
        ]
    )


def a_set(game, rng, name):
    sheets = {id: {"name": id.upper(), **PARTIES[game]} for id in rng.sample([*NEW_IDS, "c"], rng.randint(1, 2))}
    tokens = {id: {"x": rng.randint(0, 6), "y": 3} for id in sheets}
    board = {"width": 6 + rng.randint(0, 1), "height": 6, "tokens": tokens} if rng.random() < 0.3 else None
    return {"op": "prepare", "name": name, "sheets": sheets, "notes": f"Plan {rng.randrange(99)}.", "board": board}


def preparing_move(game, rng, ids):
    """What the GM does between evenings, to the set "Plot" and the handout "Clue"."""
    new, text = rng.choice(NEW_IDS), f"Rain {rng.randrange(99)}."
    return rng.choice(
        [
            a_set(game, rng, "Plot"),
            {"op": "prepare", "name": "Plot", "sheets": [rng.choice(ids)]},
            {"op": "add-to-set", "name": "Plot", "sheets": [rng.choice(ids)], "copies": 2},
            {"op": "edit-set", "name": "Plot", **rng.choice([{"notes": text}, {"remove": new}])},
            rng.choice([{"op": "discard", "name": "Plot"}, {"op": "discard", "handout": "Clue"}]),
            {"op": "handout", "text": text, **rng.choice([{"title": "Clue"}, {"handout": "Clue"}])},
        ]
    )


def amendment(rng, event):
    """Other inputs for an event, or another result."""
    others = dict.fromkeys(("boxes", "amount", "difficulty", "count"), (1, 2, 3)) | {"new": NEW_IDS}
    others |= {name: (*"abc", *NEW_IDS) for name in ("kid", "figure", "target", "sheet") if rng.random() < 0.3}
    force = rng.choice(["success", "failure", None]) if "result" in event.outcome else None
    return {"args": {name: rng.choice(others[name]) for name in event.args if name in others}, "force": force}


def _acid_age(rng, who, other, small, new):
    own = [
        ("check", {"target": who, "stat": "fierce"}),
        ("attack", {"attacker": who, "target": other}),
        ("defend", {"defender": who}),
        ("treat", {"target": who}),
        rng.choice(
            [("attack", {"attacker": who, "target": other, "item": "club"}), ("drop", {"target": who, "item": "club"})]
        ),
        ("give", {"giver": who, "taker": other, "item": "club"}),
        ("take-control", {"figure": who, "target": other, "stat": "fierce"}),
        ("grow", {"figure": who, "stat": "dark"}),
        ("next", {"target": who}),
        ("create", {"figure": new, "name": new.upper(), "fierce": 3, "dark": 2, "primal": 1}),
    ]
    hers = [
        ("damage", {"target": who, "amount": small}),
        ("heal", {"target": who, "amount": small}),
        ("wound", {"target": who, "difficulty": small}),
        ("set", {"sheet": who, "values": {"controlled_by": other}}),
        ("set", {"sheet": who, "values": {rng.choice(["defense", "speed", "presence"]): small + 3}}),
        rng.choice([("add-item", {"target": who, "item": "club"}), ("rest", {"target": who})]),
        ("start-encounter", {}),
        ("next", {}),
        ("enter", {"target": who}),
        rng.choice([("leave", {"target": who}), ("end-encounter", {})]),
        ("summon", {"block": "Tribal Warrior", "count": 4}),
        rng.choice(
            [("split", {"mob": "tribal_warriors", "new": new, "count": 1}), ("join", {"mob": who, "other": other})]
        ),
        ("save-hazard", {"name": "Pit", "stat": "primal", "difficulty": small, "increment": 1}),
        rng.choice([("react", {"target": who, "hazard": "Pit"})] * 3 + [("forget-hazard", {"name": "Pit"})]),
    ]
    return own, hers


def _little_fears(rng, who, other, small, new):
    own = [
        ("quiz", {"kid": who, "stat": "feet", "qualities": ["Brave"][: small - 1]}),
        ("test", {"kid": who, "stat": "hands", "opponent": other}),
        ("fear-check", {"kid": who}),
        ("belief", {"kid": who}),
        ("birthday", {"kid": who}),
        ("sleep", {"kid": who}),
        ("create", {"kid": new, "name": new.upper(), "age": 8}),
    ]
    hers = [
        ("hurt", {"kid": who, "boxes": small}),
        ("heal", {"kid": who, "boxes": small}),
        ("set", {"sheet": who, "values": {rng.choice(["fear", "innocence", "smarts"]): small}}),
    ]
    return own, hers
