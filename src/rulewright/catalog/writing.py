"""Writes a choice of rules as a house-rule file."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from tomli_w import dumps

from rulewright.catalog.choice import RulesChoice
from rulewright.catalog.games import game
from rulewright.catalog.toml_values import for_toml
from rulewright.common.words import listed
from rulewright.core.fields import Field, Group, ListOf, Number, TableOf, Word
from rulewright.core.hints import fields_of
from rulewright.core.sheets import as_json
from rulewright.core.typed import NULL


def write_house_rules(choice: RulesChoice) -> str:
    """The shortest file that gives these rules."""
    return _write(choice, starter=False)


def starter_house_rules(choice: RulesChoice) -> str:
    """A file that gives these rules, with every other option explained and ready to change."""
    return _write(choice, starter=True)


def _write(choice: RulesChoice, *, starter: bool) -> str:
    rules = choice.make()
    own, now = as_json(game(choice.game).options), as_json(rules.options)
    settings = []
    for name, field in fields_of(type(rules.options)).items():
        if now[name] != own[name]:
            text = _setting(field, now[name], own[name])
            settings.append((text, f"\n{_explained(field)}\n{text}" if starter else text))
        elif starter:
            text = _setting(field, now[name], None)
            settings.append((text, f"\n{_explained(field)}\n{textwrap.indent(text, '# ', lambda _: True)}"))
    settings.sort(key=lambda pair: pair[0].startswith("["))  # a [table] takes in every key below it
    body = "".join(f"\n{shown}" if shown.startswith("[") else shown for _, shown in settings)
    head = dumps({"name": choice.name or "House rules", "extends": choice.game})
    if choice.variant:
        head = f"## This needs its variant: start with rulewright --load {choice.variant!a}\n{head}"
    if starter:
        head = f"## House rules. To change an option, take the # from its lines and edit the value.\n{head}"
    options = f"\n[options]\n{body}".replace("# \n", "#\n") if body or not choice.mechanics else ""
    return head + options + "".join(f"{line}\n" for line in _mechanics(choice.mechanics))


def _setting(field: Field, value: Any, own: Any) -> str:
    """One option as TOML: a line that belongs under [options], or tables with headings of their own."""
    written = for_toml(field, value)
    if not isinstance(field, TableOf) or value is None:
        return dumps({"options": {field.name: written}}).removeprefix("[options]\n")
    for key, old in (own or {}).items():
        if key not in value:
            written[key] = NULL
        elif value[key] == old:
            del written[key]
        elif isinstance(field.item, Group):
            fields = field.item.fields
            written[key] = {name: for_toml(fields[name], new) for name, new in value[key].items() if new != old[name]}
    return dumps({field.name: written})


def _explained(field: Field) -> str:
    said = [field.about.text or f"{field.label}."]
    item = field.item if isinstance(field, ListOf | TableOf) else None
    if isinstance(field, Number | Word):
        or_null = f", or {NULL!r}" if field.nullable else ""
        said.append(f"{field.expects[0].upper()}{field.expects[1:]}{or_null}.")
    if isinstance(item, Group):
        said.append(f"Each may have {listed(item.fields)}.")
    if isinstance(field, TableOf):
        said.append("Add your own, or change these.")
    return textwrap.fill(" ".join(said), 100, initial_indent="## ", subsequent_indent="## ")


def _mechanics(definition: Mapping[str, Any]) -> Iterator[str]:
    """The lines of the fields, actions and hooks, laid out as people write them: one step on a line."""
    for part, entries in definition.items():
        for name, entry in entries.items() if isinstance(entries, dict) else enumerate(entries):
            yield f"\n[{part}.{_key(name)}]" if isinstance(name, str) else f"\n[[{part}]]"
            for key, value in entry.items():
                if key == "steps":
                    yield from ("steps = [", *(f"    {_inline(step)}," for step in value), "]")
                else:
                    yield f"{key} = {_inline(value)}"


def _inline(value: Any) -> str:
    """A value on one line, which `tomli_w` can't be told to do."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_inline(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return dumps({"": value}).partition(" = ")[2].removesuffix("\n")


def _key(name: str) -> str:
    return dumps({name: 0}).removesuffix(" = 0\n")
