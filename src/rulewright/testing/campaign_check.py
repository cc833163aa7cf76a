"""Plays a scene again in a real campaign file, to check undo, redo and reopening."""

from pathlib import Path
from tempfile import TemporaryDirectory

from rulewright.core.sheets import Record
from rulewright.house_rules import RulesChoice
from rulewright.table import Campaign
from rulewright.testing.scenes import Scene, require


def check_campaign(choice: RulesChoice, scene: Scene) -> None:
    """A campaign reaches the same records as the scene did, keeps them when closed, and can go back and forth."""
    end = scene.rules.records.held
    with TemporaryDirectory() as folder:
        path = Path(folder, "kit.rulewright")
        with Campaign.create(path, choice) as campaign:
            with campaign.session():  # one transaction, since waiting for the disk is not what is being tested
                campaign.add(scene.sheets)
                for played in scene.played:
                    require(_held(campaign) == _by_key(played.before), f"A campaign differs before {played.move}.")
                    answers = [each.answer for each in played.choices if each.answer is not None]
                    campaign.play(played.move.action, dice=played.faces, choices=answers, **played.move.args)
            log = campaign.log()
        with Campaign.open(path) as campaign, campaign.session():
            require(_held(campaign) == end and campaign.log() == log, "Reopening a campaign changed it.")
            for played in reversed(scene.played):
                campaign.undo()
                require(_held(campaign) == _by_key(played.before), f"Undo did not take back {played.move}.")
            for _ in scene.played:
                campaign.redo()
            require(_held(campaign) == end, "Redoing everything did not restore the end.")
            problems = campaign.check()
            require(not problems, f"The campaign's file has problems: {problems}")


def _held(campaign: Campaign) -> dict[str, Record]:
    return campaign.rules.records.held


def _by_key(records: list[Record]) -> dict[str, Record]:
    return {record.key: record for record in records}
