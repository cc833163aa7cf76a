"""Links to the lab are a way to keep work, so those that earlier releases made still open."""

from typing import Any

from rulewright.common.words import titled
from rulewright.web.lab.drafts.draft import Draft
from rulewright.web.lab.drafts.typed_text import name_from, typed_from


def as_today(experiment: Any) -> Any:
    """An experiment from any release, as JSON of today's shape. A damaged one is left for its reader to refuse."""
    try:
        today = experiment | {"sides": [_card(card) for card in experiment["sides"]]}
        if today.get("dice") and "tab" not in today:  # it held one tab's work
            today |= {"tab": "dice", "ask": {}, "dice_ask": today.get("ask", {})}
    except (AttributeError, LookupError, TypeError):
        return experiment
    return today


def _card(card: dict[str, Any]) -> dict[str, Any]:
    return card | {"mechanics": [each if _is_todays(each) else _draft(each) for each in card.get("mechanics", ())]}


def _is_todays(draft: dict[str, Any]) -> bool:
    return draft.keys() <= set(Draft.__struct_fields__)


def _draft(old: dict[str, Any]) -> dict[str, Any]:
    """Its boxes were keys of the draft itself, and its name followed from its label unless it was given."""
    typed = _with_keys(old, actions="action", part=None)
    if isinstance(typed.get("action"), list) and len(typed["action"]) == 1:
        [typed["action"]] = typed["action"]
    if old["part"] in ("fields", "actions"):
        name = old.get("name") or name_from(old.get("label", ""))
        typed["name"] = name.replace("_", "-") if old["part"] == "actions" else name
        if typed.get("label", "").strip() == titled(name):
            typed.pop("label", None)
    if "inputs" in old:
        typed["inputs"] = [_input(each) for each in old["inputs"]]
    if "steps" in old:
        typed["steps"] = [_step(each) for each in old["steps"]]
    return {"part": old["part"], "typed": typed, "kept": True}


def _input(old: dict[str, Any]) -> dict[str, Any]:
    words = {"among": _listed(old["words"])} if "words" in old else {}
    return {"name": name_from(old.get("name", "")), "type": old.get("type", "number"), **words}


def _step(old: dict[str, Any]) -> dict[str, Any]:
    step = _with_keys(old, main=old["kind"], name=None) | {"as": name_from(old.get("name", ""))}
    step |= {"among": _listed(old["among"])} if "among" in old else {}
    return step | ({"retry": True} if old["kind"] == "retry" else {})


def _listed(words: Any) -> Any:
    return words.split(",") if isinstance(words, str) else typed_from(words)


def _with_keys(old: dict[str, Any], **new_keys: str | None) -> dict[str, Any]:
    return {new: value for key, value in old.items() if (new := new_keys.get(key, key))}
