"""A card's forms as a browser has them, in process."""

import json
from html.parser import HTMLParser
from pathlib import Path

from msgspec import to_builtins

from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.cards.files import from_file
from rulewright.web.lab.cards.naming import settle_names
from rulewright.web.lab.experiment import Experiment
from rulewright.web.lab.templating import templates

EXAMPLES = Path(__file__).parents[3] / "examples"
FILES = sorted(path.name for path in EXAMPLES.glob("*.toml"))


def loaded(name, text=None):
    return from_file(text.encode() if text else (EXAMPLES / name).read_bytes(), name)


def drawn(card):
    return templates.get_template("mechanics.html").render(editor=Editor(card))


class Boxes(HTMLParser):
    """The value that each box would send if she touched it, by its path."""

    def __init__(self, card):
        super().__init__()
        self.values = {}
        self.feed(drawn(card))

    def handle_starttag(self, tag, pairs):
        it = dict(pairs)
        if "data-path" in it:
            self.path, value = tuple(json.loads(it["data-path"])), it.get("value", "")
            if it.get("type") == "checkbox":
                value = "checked" in it or ""
            self.values[self.path] = (
                [each.strip() for each in value.split(",")] if value and "data-list" in it else value
            )
        elif tag == "option" and "selected" in it:
            self.values[self.path] = it["value"]

    def handle_data(self, text):
        if self.lasttag == "textarea" and self.values[self.path] == "":
            self.values[self.path] = text.removeprefix("\n") or " "


def typing(cards, values, ask=None):
    """The cards and the question once these values are typed into the last card's boxes, and she has left them."""
    experiment = json.loads(json.dumps(to_builtins(Experiment(tuple(cards), ask or {}))))
    for (*way, key), value in values.items():
        holder = experiment["sides"][-1]["mechanics"]
        for step in way:
            holder = holder[step] if isinstance(holder, list) else holder.setdefault(step, {})
        holder[key] = value
    read = Experiment.read(json.dumps(experiment))
    settle_names(read.sides, read.ask)
    return read
