"""The names that a draft's boxes can offer. They come from the drafts themselves, so a half-made one has them too."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from rulewright.common.words import titled
from rulewright.core.described import actions_of, readable_fields, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, SheetInput, TableOf, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.house_rules.compiler.ruleset import without_mechanics
from rulewright.house_rules.compiler.sheets import added_fields
from rulewright.house_rules.format.shape import one_or_more
from rulewright.web.lab.drafts.converting import type_in
from rulewright.web.lab.drafts.draft import Draft, Typed, items_of, label_of, name_of, settled
from rulewright.web.lab.drafts.renaming import is_needed
from rulewright.web.lab.drafts.typed_text import plain_from, shown

Names = dict[str, list[str]]
"""The names that an expression can use, each with the words that it can be."""
Options = list[tuple[str, str]]
"""Values for a menu, each with its label."""


class Known:
    """What all the drafts of a card can see. `rules` are the game with those of them that are ready."""

    def __init__(self, rules: Ruleset, drafts: Sequence[Draft]) -> None:
        self.rules, self.drafts = rules, drafts
        self.kinds = sheet_kinds(rules)
        self.own_fields = {name for kind in self.kinds.values() for name in added_fields(kind)}
        self.games_own = actions_of(without_mechanics(rules))
        self.actions = {**self.games_own, **actions_of(rules)}

    def named(self, part: str) -> dict[str, Draft]:
        return {draft.name: draft for draft in self.drafts if draft.part == part and draft.name}

    def inputs_of(self, draft: Draft) -> dict[str, Field]:
        """Those that it lists itself."""
        found: dict[str, Field] = {}
        for typed in items_of(draft.typed, "inputs") if "steps" in draft.shape.keys else ():
            name, sort = name_of(typed), type_in(typed)
            about: dict[str, Any] = {"name": name} if is_needed(typed) else {"name": name, "default": None}
            if sort == "word":
                found[name] = Word(choices=tuple(map(shown, plain_from(settled(typed, "among") or []))), **about)
            elif sort == "sheet" or sort in self.kinds:
                found[name] = SheetInput(kinds=(self.kinds.get(sort, Sheet),), **about)
            else:
                found[name] = {"number": Whole, "flag": Flag}.get(sort, Text)(**about)
        found.pop("", None)
        return found

    def words(self, field: Field) -> list[str]:
        field = field.item if isinstance(field, ListOf) else field
        if isinstance(field, Text) and field.about.among is not None and field.about.text == "":
            with suppress(AttributeError):  # the names are on a sheet, so she types one
                return list(dict.fromkeys(field.about.among(self.rules, None)))
        return list(field.choices) if isinstance(field, Word) else ["true", "false"] if isinstance(field, Flag) else []

    def paths(self, owner: str, fields: Mapping[str, Field]) -> Names:
        plain = {name: it for name, it in fields.items() if not isinstance(getattr(it, "item", it), Group)}
        return {f"{owner}.{name}": self.words(it) for name, it in plain.items() if not isinstance(it, TableOf)}

    def made_by(self, step: Typed, earlier: Names, depth: int = 2) -> Names:
        """The names that a step adds for those after it."""
        if not (name := name_of(step, "as")):
            return {}
        if step["kind"] == "play":
            action = self.games_own.get(shown(step.get("play")))
            return self.paths(name, action.outcome if action else {})
        if step["kind"] == "look_up":
            return {f"{name}.{column}": words for column, words in self._columns(shown(step.get("in"))).items()}
        if step["kind"] == "call":
            rule, inner = self.named("rules").get(shown(step.get("call"))), Names()
            for each in rule.steps if rule and depth else ():
                inner |= self.made_by(each, inner, depth - 1)
            return {f"{name}.{path}": words for path, words in inner.items()}
        given = {"choose": settled(step, "among"), "decide": [step.get("then", ""), step.get("else", "")]}
        values = one_or_more(plain_from(given.get(step["kind"], [])))
        words = [it for it in values if isinstance(it, str) and it.isidentifier() and it not in earlier]
        return {name: earlier.get(shown(step.get("value")).strip(), words)}

    def own_first(self, fields: Mapping[str, Field]) -> dict[str, Field]:
        """The card's own fields and values come first, and what every sheet has comes last."""
        own, every = {*self.own_fields, *self.named("values")}, {*fields_of(Sheet), "kind"}
        return dict(sorted(fields.items(), key=lambda pair: (pair[0] in every, pair[0] not in own)))

    def tables(self) -> Options:
        options = fields_of(type(self.rules.options)).items()
        games = [(f"options.{name}", it.label) for name, it in options if isinstance(it, ListOf)]
        return [*((name, draft.title) for name, draft in self.named("tables").items()), *games]

    def _columns(self, table: str) -> Names:
        if draft := self.named("tables").get(table):
            rows, columns = items_of(draft.typed, "rows"), map(name_of, items_of(draft.typed, "columns"))
            cells = {column: plain_from([row.get(column, "") for row in rows]) for column in columns}
            return {column: list({it: 0 for it in each if isinstance(it, str)}) for column, each in cells.items()}
        row = getattr(fields_of(type(self.rules.options)).get(table.removeprefix("options.")), "item", None)
        return {name: self.words(it) for name, it in row.fields.items()} if isinstance(row, Group) else {}


class AtHand:
    """What one draft can see."""

    def __init__(self, known: Known, draft: Draft) -> None:
        self.known, self.draft = known, draft
        actions = known.actions if draft.is_hook else known.games_own if draft.typed.get("replace") else {}
        self.action: Action | None = actions.get(draft.actions[0]) if draft.actions else None
        """The action that it belongs to, or replaces."""
        kinds = tuple(known.kinds[it] for it in one_or_more(draft.typed.get("kinds", [])) if it in known.kinds)
        first = self.action.inputs if self.action else {"who": SheetInput(name="who", kinds=kinds or (Sheet,))}
        self.inputs = {**first, **known.inputs_of(draft)}

    @cached_property
    def sheets(self) -> dict[str, list[type[Sheet]]]:
        """Each with the kinds that it can be. A hook on several actions calls the first `who`, as they all can."""
        found = {
            name: [kind for kind in self.known.kinds.values() if issubclass(kind, getattr(it, "kinds", Sheet))]
            for name, it in self.inputs.items()
            if isinstance(it, SheetInput) or (it.about.new and self.draft.part == "after")
        }
        return {"who": next(iter(found.values()))} if found and self.draft.actions[1:] else found

    @cached_property
    def names(self) -> Names:
        known, names = self.known, Names()
        for owner, kinds in self.sheets.items():
            fields = {name: it for kind in kinds for name, it in readable_fields(known.rules, kind).items()}
            fields.pop("notes", None)
            naming = (name for name, it in self.inputs.items() if isinstance(it, Word) and {*it.choices} <= {*fields})
            names |= {f"{owner}[{name}]": [] for name in naming} | known.paths(owner, known.own_first(fields))
        if self.action and self.draft.part == "after":
            names |= known.paths("outcome", self.action.outcome)
        names |= {name: known.words(field) for name, field in self.inputs.items()}
        return names | known.paths("options", fields_of(type(known.rules.options)))

    def fields(self, *, lists: bool = False) -> Options:
        """The fields that a step can set, or add to."""
        found: Options = []
        for owner, kinds in self.sheets.items():
            stored = self.known.own_first({name: it for kind in kinds for name, it in fields_of(kind).items()})
            whose = f"{titled(owner)}: " if len(self.sheets) > 1 else ""
            for name, field in stored.items():
                is_list = isinstance(field, ListOf) and not isinstance(field.item, Group)
                is_plain = isinstance(field, Number | Flag | Word | Text) and name not in fields_of(Sheet)
                found += [(f"{owner}.{name}", whose + field.label)] if (is_list if lists else is_plain) else []
            naming = (name for name in self.inputs if f"{owner}[{name}]" in self.names and not lists)
            found += [(f"{owner}[{name}]", f"{whose}The chosen {titled(name).lower()}") for name in naming]
        return found

    def listed(self, key: str) -> Options:
        """What can go in a list of names."""
        known = self.known
        fields = {name: it for kind in known.kinds.values() for name, it in fields_of(kind).items()}
        match key:
            case "kinds":
                return [(name, titled(name)) for name in known.kinds]
            case "action":
                return [(name, it.label) for name, it in known.actions.items() if name != "set"]
            case "actions":
                return [(name, it.label) for name, it in known.actions.items() if not it.common]
            case "fields":
                return [
                    (name, it.label) for name, it in fields.items() if not (name in fields_of(Sheet) or it.required)
                ]
            case "inputs":
                pairs = ((it, field) for it in known.actions.values() for field in it.inputs.values() if not it.common)
                return [(f"{it.name}.{at.name}", f"{it.label}: {at.label}") for it, at in pairs if not at.required]
            case "hidden":
                return [(name_of(it), label_of(it)) for it in items_of(self.draft.typed, "sheets")]
        options = [(name, it.label) for name, it in fields_of(type(known.rules.options)).items()]
        return [*((name.replace("-", "_"), label) for name, label in self.listed("actions")), *options]
