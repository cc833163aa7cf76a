"""The requests as a JSON Schema, made from the same descriptions that check them."""

from collections.abc import Mapping
from typing import Any

from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action, DiceInput
from rulewright.core.schema import fields
from rulewright.core.schema.fields import Field
from rulewright.core.schema.hints import fields_of
from rulewright.protocol.operations import IN_A_CAMPAIGN, operation_named
from rulewright.protocol.parameters import COMMON

Schema = dict[str, Any]


def schema(rules: Ruleset) -> Schema:
    """Every request that a campaign under these rules accepts. It holds no option's value, so anyone may see it."""
    from rulewright.odds.query.parts import NOTATION
    from rulewright.protocol.queries import SETTING

    sheets = [_object(fields_of(kind), kind={"const": name}, derived={}) for name, kind in sheet_kinds(rules).items()]
    requests = [_request("odds", "The odds of dice notation.", NOTATION)]
    for name in IN_A_CAMPAIGN:
        operation = operation_named(name)
        own = operation.fields
        own = {key: it for key, it in own.items() if key not in SETTING} if operation.slow else own | COMMON
        request = _request(name, operation.description, own)
        if "sheets" in own:
            request["properties"]["sheets"]["additionalProperties"] = {"anyOf": sheets}
        if "options" in own:
            request["properties"]["options"] = _options(rules)
        if "rules" in own:
            request["properties"]["rules"]["type"] = ["string", "object", "null"]
        if sides := request["properties"].get("sides"):
            sides["items"] = {"anyOf": [{"type": "string"}, sides["items"]]}
        if name in ("play", "ask"):
            request["oneOf"] = [{"$ref": f"#/$defs/{action}"} for action in actions_of(rules)]
        requests.append(request)
    actions = {name: _action(action) for name, action in actions_of(rules).items()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Rulewright requests for {rules.name}",
        "type": "object",
        "oneOf": requests,
        "$defs": actions,
    }


def _options(rules: Ruleset) -> Schema:
    """Null removes an entry from a table."""
    options = _object(fields_of(type(rules.options)))
    for option in options["properties"].values():
        if entry := option.get("additionalProperties"):
            option["additionalProperties"] = {"anyOf": [entry, {"type": "null"}]}
    return options


def _action(action: Action) -> Schema:
    """An action's name and inputs. `each` may stand for its subject, and dice for any whole number."""
    args = _object(action.inputs)
    for name, field in action.inputs.items():
        if isinstance(field, fields.Whole):
            args["properties"][name] = {"anyOf": [args["properties"][name], _object(fields_of(DiceInput))]}
    needs_subject = action.subject in args["required"]
    args["required"] = [name for name in args["required"] if name != action.subject]
    found: Schema = {"description": action.summary, "properties": {"action": {"const": action.name}, "args": args}}
    if args["required"]:
        found["required"] = ["args"]
    if needs_subject:
        named = {"required": ["args"], "properties": {"args": {"required": [action.subject]}}}
        found["anyOf"] = [named, {"required": ["each"]}]
    return found


def _request(name: str, description: str | None, members: Mapping[str, Field]) -> Schema:
    request = _object(members, op={"const": name}, id={})
    return request | {"description": description, "required": ["op", *request["required"]]}


def _object(members: Mapping[str, Field], /, **more: Schema) -> Schema:
    properties = {name: _described(field) for name, field in members.items()}
    aliases = {field.about.alias: properties[name] for name, field in members.items() if field.about.alias}
    required = [name for name, field in members.items() if field.required]
    return {
        "type": "object",
        "properties": more | properties | aliases,
        "required": required,
        "additionalProperties": False,
    }


def _described(field: Field) -> Schema:
    found = _typed(field)
    if field.nullable and found:
        found = {"anyOf": [found, {"type": "null"}]}
    return found | ({"description": field.about.text} if field.about.text else {})


def _typed(field: Field) -> Schema:
    match field:
        case fields.Flag():
            return {"type": "boolean"}
        case fields.Position(low=low, high=high):
            return {"type": ["integer", "string"], "minimum": low, "maximum": high}
        case fields.Number(low=low, high=high):
            return {"type": "integer" if isinstance(field, fields.Whole) else "number", "minimum": low, "maximum": high}
        case fields.Text(low=low, high=high):
            return {"type": "string", "minLength": low, "maxLength": high}
        case fields.Word(choices=choices):
            return {"enum": list(choices)}
        case fields.Id() | fields.SheetInput():
            return {"type": "string"}
        case fields.ListOf(item=item, low=low, high=high):
            return {"type": "array", "items": _described(item), "minItems": low, "maxItems": high}
        case fields.TableOf(item=item):
            return {"type": "object", "additionalProperties": _described(item)}
        case fields.Group(fields=members):
            return _object(members)
    return {}
