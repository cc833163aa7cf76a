"""A link that a release made is stored work, and opens whole."""

import json
from urllib.parse import parse_qsl

from rulewright.web.lab.experiment import Experiment

# The release's lab made this address from these rules.
ADDRESS = (
    "q=%7B%22sides%22:%5B%7B%22rules%22:%22lf2%22,%22label%22:%22Ours%22,%22options%22:%7B%22tick_limit%22:12%7D,%2"
    "2mechanics%22:%5B%7B%22part%22:%22fields%22,%22label%22:%22Good%20luck%22,%22name%22:%22luck%22,%22help%22:%22"
    "Spent.%22,%22start%22:2,%22low%22:-1,%22high%22:3,%22kinds%22:%5B%22kid%22%5D%7D,%7B%22part%22:%22actions%22,%"
    "22label%22:%22Rub%20charm%22,%22name%22:%22rub-charm%22,%22gm%22:true,%22inputs%22:%5B%7B%22name%22:%22friend%"
    "22,%22type%22:%22sheet%22%7D,%7B%22name%22:%22how%22,%22type%22:%22word%22,%22words%22:%5B%22softly%22,%22loud"
    "ly%22%5D%7D,%7B%22name%22:%22hard%22,%22type%22:%22flag%22%7D,%7B%22name%22:%22times%22%7D%5D,%22needs%22:%22w"
    "ho.luck%20%3E%200%22,%22steps%22:%5B%7B%22kind%22:%22roll%22,%22main%22:%221d4%22,%22name%22:%22calm%22,%22hel"
    "p%22:%22A%20small%20die.%22%7D,%7B%22kind%22:%22value%22,%22main%22:%22calm%20%2A%20times%22,%22name%22:%22mor"
    "e%22%7D,%7B%22kind%22:%22set%22,%22main%22:%22who.luck%22,%22by%22:%22-%22,%22to%22:%221%22%7D,%7B%22kind%22:%"
    "22set%22,%22main%22:%22friend.ticks%22,%22to%22:0,%22when%22:%22hard%22%7D,%7B%22kind%22:%22play%22,%22main%22"
    ":%22hurt%22,%22args%22:%7B%22kid%22:%22friend%22,%22boxes%22:%22calm%22%7D,%22name%22:%22hurt%22%7D,%7B%22kind"
    "%22:%22say%22,%22main%22:%22It%20glows.%22,%22when%22:%22how%20%3D%3D%20loudly%22%7D%5D%7D,%7B%22part%22:%22be"
    "fore%22,%22actions%22:%5B%22quiz%22%5D,%22when%22:%22kid.ticks%20%3E%3D%205%22,%22args%22:%7B%22negative%22:%2"
    "2negative%20%2B%201%22%7D%7D,%7B%22part%22:%22after%22,%22help%22:%22Again.%22,%22actions%22:%5B%22quiz%22,%22"
    "fear-check%22%5D,%22steps%22:%5B%7B%22kind%22:%22choose%22,%22main%22:%22Again%3F%22,%22among%22:%5B%22no%22,%"
    "22yes%22%5D,%22name%22:%22again%22%7D,%7B%22kind%22:%22retry%22,%22main%22:true,%22when%22:%22again%20%3D%3D%2"
    "0yes%22%7D%5D%7D%5D%7D%5D,%22ask%22:%7B%22sheets%22:%7B%22maya%22:%7B%22age%22:9,%22feet%22:3,%22muscle%22:3,%"
    "22spirit%22:3%7D%7D,%22steps%22:%5B%7B%22action%22:%22quiz%22,%22args%22:%7B%22kid%22:%22maya%22,%22stat%22:%2"
    "2feet%22%7D%7D%5D,%22measure%22:%22outcome.result%20%3D%3D%20success%22%7D%7D"
)
RULES = {
    "extends": "lf2",
    "options": {"tick_limit": 12},
    "fields": {"luck": {"label": "Good luck", "help": "Spent.", "kinds": ["kid"], "start": 2, "low": -1, "high": 3}},
    "actions": {
        "rub-charm": {
            "gm": True,
            "inputs": {"friend": "sheet", "how": ["softly", "loudly"], "hard": "flag", "times": "number"},
            "needs": "who.luck > 0",
            "steps": [
                {"roll": "1d4", "as": "calm", "help": "A small die."},
                {"value": "calm * times", "as": "more"},
                {"set": "who.luck", "to": "who.luck - 1"},
                {"set": "friend.ticks", "to": 0, "when": "hard"},
                {"play": "hurt", "args": {"kid": "friend", "boxes": "calm"}, "as": "hurt"},
                {"say": "It glows.", "when": "how == loudly"},
            ],
        }
    },
    "before": [{"action": "quiz", "when": "kid.ticks >= 5", "args": {"negative": "negative + 1"}}],
    "after": [
        {
            "help": "Again.",
            "action": ["quiz", "fear-check"],
            "steps": [
                {"choose": "Again?", "among": ["no", "yes"], "as": "again"},
                {"retry": True, "when": "again == yes"},
            ],
        }
    ],
}


def test_a_link_with_every_kind_of_mechanic_gives_the_same_rules(serve):
    [card] = Experiment.from_address(dict(parse_qsl(ADDRESS))).sides
    assert card.choice().document() == RULES | {"name": "Ours"}
    assert "Every kid has Good luck" in serve().gm.get(f"/lab?{ADDRESS}").text


def test_what_was_typed_and_half_made_is_still_there():
    steps = [{"kind": "choose", "main": "Sure?", "among": "no, yes", "name": "My answer"}, {"kind": "retry"}]
    mechanics = [
        {"part": "fields", "label": "True Grit", "high": "3"},
        {"part": "after", "actions": ["quiz"], "steps": steps},
        {"part": "actions", "label": "Rest up", "inputs": [{"name": "How", "type": "word", "words": "a, b"}]},
        {"part": "fields", "help": "No name yet."},
    ]
    [card] = Experiment.read(json.dumps({"sides": [{"rules": "lf2", "mechanics": mechanics}]})).sides
    assert [it and it.message for it in card.problems()] == [None, None, "It needs a step.", "Give it a name."]
    assert [draft.title for draft in card.mechanics] == ["True Grit", "After Quiz", "Rest up", "New field"]
    assert card.mechanics[1].steps[0]["as"] == "my_answer"
    assert card.mechanics[2].typed["inputs"] == [{"name": "how", "type": "word", "among": ["a", " b"]}]
    assert card.mechanics[3].typed["help"] == "No name yet."


def test_a_link_to_dice_from_before_the_tabs_were_kept_apart():
    read = Experiment.read('{"sides": [{"rules": "lf2"}], "dice": ["3d6"], "ask": {"measure": "total > 9"}}')
    assert (read.tab, read.ask, read.dice_ask) == ("dice", {}, {"measure": "total > 9"})
