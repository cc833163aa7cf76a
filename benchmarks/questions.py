"""Pieces of the requests that the rows ask."""


def step(action, when=None, **args):
    return {"action": action, "args": args} | ({"when": when} if when else {})


def fight(sheets, *steps, **ask):
    return {"rules": "acid-age", "sheets": sheets, "steps": list(steps), **ask}


def mob(count, **fields):
    return {"kind": "mob", "members": [{"count": count, "primal": 1, **fields}]}


def fear_checks(kids, **ask):
    sheets = {f"kid{n}": {"age": 9 + n, "spirit": 3} for n in range(kids)}
    return {"rules": "lf2", "sheets": sheets, "steps": [step("fear-check", kid=id) for id in sheets], **ask}
