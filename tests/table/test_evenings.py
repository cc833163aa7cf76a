"""Random evenings of each game, to show that secrets stay secret and that what players see is true."""

import random
from contextlib import suppress

import pytest
from msgspec import convert

from rulewright import RulewrightError
from rulewright.common.plain_data import as_json
from rulewright.core.records import Change, Records, snapshot
from rulewright.core.run.choices import Answers, KeptChoices
from rulewright.core.run.effects import tell_change
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import read_sheet
from rulewright.dice import rollers
from tests.table.evenings import SEEDS, CampaignEvening, Evening
from tests.table.moves import PARTIES, move


@pytest.mark.parametrize(
    ("game", "kind"), [*((game, Evening) for game in PARTIES), ("lf1", CampaignEvening), ("acid-age", CampaignEvening)]
)
def test_two_evenings_that_differ_only_in_secrets_look_the_same_until_the_gm_is_asked(
    host, monkeypatch, careless, game, kind
):
    steps_with_secrets = 0
    for seed in range(SEEDS // 2):
        variant = careless if game == "lf2" and (seed + 1) % 4 > 1 else None
        twins = [kind(host, game, seed, monkeypatch, variant) for _ in range(2)]
        for step in range(20):
            for number, evening in enumerate(twins):
                if random.Random(f"{seed} {step} {number}").random() < 0.3:
                    evening.secret_step(f"{seed} {step} {number} secret")
                evening.open_step(f"{seed} {step}")
            if any(evening.the_gm_was_asked() for evening in twins):
                break
            if twins[0].gm_was_refused != twins[1].gm_was_refused:  # so the evenings now differ in the open too
                break
            one, other = (evening.all_that_players_can_get(whole_log=step % 5 == 4) for evening in twins)
            assert one == other, (seed, step)
            steps_with_secrets += twins[0].gm.view.secrets != twins[1].gm.view.secrets
    assert steps_with_secrets > 2 * SEEDS


@pytest.mark.parametrize("game", ["lf2", "acid-age"])
def test_a_hidden_sheets_numbers_are_in_no_preview_or_error(host, monkeypatch, game):
    twins, refusals = [Evening(host, game, 1, monkeypatch) for _ in range(2)], 0
    for number, evening in enumerate(twins):
        values = dict.fromkeys(["fierce", "defense"] if game == "acid-age" else ["spirit", "hands"], 5 + number)
        evening.gm.secretly("set", sheet="c", values=values)
        evening.gm("hide", sheet="c")
        evening.gm("reveal", sheet="c", numbers=False)
    for seed in range(120):
        play = move(game, random.Random(seed), "a", "c", gm=False)
        if "c" in play["args"].values():
            op = "play" if play["action"] == "envy" else "preview"  # it would heal less than nothing
            refusals += sum("code" in each.send(each.players["a"], seed, op, **play) for each in twins)
    one, other = (evening.all_that_players_can_get(whole_log=True) for evening in twins)
    assert (one, refusals > 0) == (other, True)


class PlainEvening(Evening):
    """One that keeps its three sheets and its rules, so that it can be played again with no table."""

    def send(self, person, seed, op, **fields):
        if op in ("add", "options", "evening") or fields.get("action") in ("create", "summon", "remove"):
            return {}
        return super().send(person, seed, op, **fields)


def replayed(evening, start):
    """The true sheets and the phones', each from playing its own events in the story's order, from the start."""
    true, seen = (start.using(records=Records(map(snapshot, start.records.held.values()))) for _ in range(2))
    for event in evening.story():
        for key, (_, shown) in event.disclosed.items():
            record = seen.records.held.get(key)
            if not shown:
                del seen.records.held[key]
            else:
                kind = type(record or true.records.held[key])
                seen.records.held[key] = convert((as_json(record) or {"id": key.partition("/")[2]}) | shown, kind)
        plays = event.kind == "play" and event.action != "write-notes"
        for rules in ([true] if event.secret else [true, seen]) if plays else ():
            dice = rollers.Kept(event.pools, rollers.Entered([]))
            perform(rules.using(dice, choices=KeptChoices(event.choices, Answers())), event.action, event.args)
    return [{id: rules.records.held[f"sheet/{id}"].to_json() for id in "abc"} for rules in (true, seen)]


def go_back(evening, rng, op, **fields):
    """False if the plan warns that the worlds then disagree."""
    plan = evening.send(evening.gm, rng.random(), op, **fields, plan="").get("plan")
    if plan:
        evening.send(evening.gm, rng.random(), op, **fields, plan=plan["id"])
    return not (plan and plan["warnings"])


@pytest.mark.parametrize("game", PARTIES)
def test_each_world_is_what_its_own_events_come_to_and_the_recap_is_true(host, monkeypatch, game):
    steps_with_secrets = 0
    for seed in range(SEEDS // 2):
        evening, rng = PlainEvening(host, game, seed, monkeypatch), random.Random(seed)
        gm, first, agree = evening.gm, evening.gm.view, True
        for step in range(40):
            kind = rng.random()
            plays = [each["id"] for each in gm.log if each["in_effect"] and each["action"] and not each["amended"]]
            if held := [request for request in gm.requests if request["needs"] == "approval"]:
                evening.send(
                    gm, kind, "approve", request=held[0]["id"], secret=kind < 0.3 and held[0]["may_keep_secret"]
                )
            elif kind < 0.5 or not plays:
                play = move(game, rng, rng.choice("abc"), "abc", gm=True)
                evening.send(gm, rng.random(), "play", **play, secret=kind < 0.25, choices=["keep"])
            elif kind < 0.7:
                evening.open_step(f"{seed} {step}")
            elif kind < 0.8:
                agree &= go_back(evening, rng, "undo", event=rng.choice(plays))
            elif kind < 0.85:
                offered = gm.view.redoable is not None
                assert ("code" not in evening.send(gm, 0, "redo")) == offered
            elif kind < 0.97:
                change = rng.choice([{"secret": False}, {"force": "success"}, {"force": "failure"}, {}])
                agree &= go_back(evening, rng, "amend", event=rng.choice(plays[-6:]), **change)
            else:
                with suppress(RulewrightError):
                    gm("reveal", sheet=rng.choice("abc"), numbers=False)
            agree &= not any("really go differently" in each["narration"] for each in gm.log[-2:])
            if agree:
                true, seen = replayed(evening, first.rules)
                assert without_notes(gm.campaign.sheets) == true, (seed, step)
                for id, player in evening.players.items():
                    assert without_notes({id: player.view.sheets[id].sheet})[id] == seen[id], (seed, step)
                steps_with_secrets += true != seen
        if agree:
            now = {id: read_sheet(first.rules, id, seen[id]) for id in "abc"}
            told = [tell_change(first.rules, Change("", first.sheets[id].sheet, now[id])) for id in "abc"]
            assert gm("evening", do="end")["event"]["effects"] == [text for text in told if text]
    assert steps_with_secrets > 2 * SEEDS


def without_notes(sheets):
    return {id: sheet.to_json() | {"notes": ""} for id, sheet in sheets.items()}
