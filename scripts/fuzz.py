"""Coverage-guided fuzzing: `python scripts/fuzz.py TARGET -max_total_time=180`. Any error but our own is a finding."""

import json
import pkgutil
import re
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

from rulewright.core.described import actions_of

with atheris.instrument_imports(include=["rulewright"]):
    from rulewright import Campaign, RulewrightError, load, protocol
    from rulewright.house_rules import choose
    from rulewright.house_rules.format.sentences import sentences
    from rulewright.house_rules.reading import read_upload
    from rulewright.transfer.sheets import read_sheets
    from rulewright.transfer.writing import write_sheets

    # These are imported late, and would not be instrumented then.
    for package in map(import_module, ("rulewright.dice", "rulewright.expressions", "rulewright.house_rules")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
REQUESTS = [json.loads(line)["request"] for file in CASES.glob("*.jsonl") for line in file.read_bytes().splitlines()]
GAMES = [load("lf2"), load("acid-age")]
FORMATS = ["csv", "toml", "json"]
ODDITIES = [None, True, 0, -1, 1, 2, 7, 99, 10**9, 10**30, 2.5]
ODDITIES += ["", "x", "maya", "outcome", "\0", [], [[]], {}, {"": {}}, {"roll": "1d6"}]
QUESTION = {
    "op": "odds",
    "rules": "lf2",
    "sheets": {"maya": {"age": 9}},
    "steps": [{"action": "fear-check", "args": {"kid": "maya"}}],
}
SMALL_GAME = {
    "fields": {"grit": {"high": 3}, "lore": {}, "scars": {"type": "numbers"}},
    "tables": {"t": {"rows": [{"n": 1, "word": "low"}, {"n": 2}]}},
    "rules": {"r": {"steps": [{"roll": "1d2", "as": "total"}, {"look_up": "total", "in": "t", "as": "band"}]}},
}
SCRATCH = tempfile.TemporaryDirectory()
CAMPAIGN = Campaign.demo(Path(SCRATCH.name, "fuzz"), "acid-age")
IN_CAMPAIGN = [
    {"op": "play", "action": "attack", "args": {"attacker": "brakka", "target": "walker"}, "key": "k", "wait": True},
    {"op": "ask", "action": "react", "args": {"hazard": "trample"}, "each": ["ilse"], "prompt": "Run"},
    {"op": "amend", "event": 2, "args": {"count": 2}, "force": "success", "cascade": True},
    {"op": "preview", "action": "power", "args": {"user": "ilse", "power": "dread", "targets": ["orrin"]}},
    {"op": "options", "options": {"hazards": {"mire": {"stat": "dark", "difficulty": 1}}}},
    {"op": "add", "sheets": {"x": {"kind": "mob", "members": [{"count": 2}]}}},
    {"op": "play", "action": "set", "args": {"sheet": "ilse", "values": {"wounds": [1], "defended_by": ["x"]}}},
    {"op": "undo", "event": 3, "cascade": True},
    {"op": "reveal", "sheet": "walker", "numbers": False},
    {"op": "seat", "name": "Ann"},
    {"op": "log", "after": 1, "limit": 2},
]


class RolledBack(Exception):
    pass


def ask(request, campaign=None):
    with suppress(RulewrightError):
        protocol.encode(protocol.answer(request, campaign, files=False))


def notation(data):
    text = data.decode(errors="replace")
    ask({"op": "roll", "notation": text, "seed": 1})
    if not re.search(r"\d\d\d|\d\d *[dD]", text):  # big dice are slow, not interesting
        ask({"op": "odds", "notation": text})


def conditions(data):
    text = data.decode(errors="replace")
    ask(QUESTION | {"measure": text})
    ask(QUESTION | {"measure": "maya.fear", "until": text, "repeat": 2})


def requests(data):
    """Bytes rarely stay JSON, so they also choose parts of a good request to swap for odd values."""
    with suppress(RulewrightError):
        protocol.decode(data)
    choices = atheris.FuzzedDataProvider(data)
    in_campaign = choices.ConsumeBool()
    request = json.loads(json.dumps(choices.PickValueInList(IN_CAMPAIGN if in_campaign else REQUESTS)))
    for _ in range(choices.ConsumeIntInRange(1, 3)):
        holder, key = choices.PickValueInList(list(places(request)))
        odd = choices.PickValueInList(ODDITIES) if choices.ConsumeBool() else choices.ConsumeUnicodeNoSurrogates(8)
        holder[key] = json.loads(json.dumps(odd))
    if not in_campaign:
        ask(request)
        return
    with suppress(RolledBack), CAMPAIGN.session():
        ask(request, CAMPAIGN)
        raise RolledBack


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def importers(data):
    choice = data[0] if data else 0
    with suppress(RulewrightError):
        read_sheets(GAMES[choice % 2], data[1:], f"sheets.{FORMATS[choice % 3]}", set())


def house_rules(data):
    with suppress(RulewrightError):
        actions_of(read_upload(data, "rules.toml").make())


def steps(data):
    """The text as each kind of expression in a house rule. What loads is then played, and read back."""
    text = data[1:].decode(errors="replace")
    kinds = [{"value": text, "as": "x"}, {"tell": text}, {"roll": text}, {"set": text, "to": 1}]
    kinds += [{"set": "who.grit", "to": text}, {"add": text, "to": "who.scars"}, {"say": "Yes.", "when": text}]
    kinds += [{"repeat": text, "steps": [{"take": 1, "from": "who.scars"}]}, {"look_up": text, "in": "t", "as": "x"}]
    action = {"inputs": {"stat": ["grit", "lore"]}, "steps": [{"call": "r", "as": "r"}, kinds[sum(data[:1]) % 9]]}
    with suppress(RulewrightError):
        choice = choose(SMALL_GAME | {"actions": {"act": action}})
        sentences(rules := choice.make(), choice.mechanics)
        str(rules.act(rules.sheet("ida", scars=[1, 2]), "grit"))


def seeds(target):
    if target is notation:
        forms = ["{d8!, d6!}kh1", "repeat(4d6kh3, 6)cs>=16", "let a = d6; if(a > 2, (a)d{0,1}, max(d4, 2))"]
        return [text.encode() for text in [*forms, *(each["notation"] for each in REQUESTS if "notation" in each)]]
    if target is conditions:
        return [
            b"maya.fear >= 2 or not (outcome.result == failure)",
            b"count(outcome.extras has scream)",
            b"max(*.fear) - (rounds + 1) % 6 / 2",
        ]
    if target is steps:
        forms = ["if(who[stat] > r.band.n, hit, r.band.word)", "{who} has {sum(who.scars) - len(who.scars)}"]
        forms += ["(first(r.total, 1))d6 + who[stat]", "who[stat]", "among(1, who.scars) + max(who.scars) % 3"]
        return [bytes([n]) + text.encode() for n in range(9) for text in [*forms, "given(r) and who.scars has 2"]]
    if target is house_rules:
        return [file.read_bytes() for file in ROOT.glob("examples/*.toml")]
    if target is importers:
        demos = [game.demo().sheets for game in GAMES]
        return [bytes([n]) + write_sheets(GAMES[n % 2], demos[n % 2], FORMATS[n % 3]) for n in range(6)]
    return []


if __name__ == "__main__":
    target = {each.__name__: each for each in (notation, conditions, requests, importers, house_rules, steps)}[
        sys.argv[1]
    ]
    corpus = Path(SCRATCH.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds(target)):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=120", "-rss_limit_mb=2048", *sys.argv[2:]], target)
    atheris.Fuzz()
