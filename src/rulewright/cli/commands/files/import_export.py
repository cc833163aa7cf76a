"""`import`, `export`, `restore` and `house-rules`: files in and out."""

from pathlib import Path

import click

from rulewright.catalog import games
from rulewright.cli.invocation import Invocation, command, pass_invocation
from rulewright.cli.output_files import FILE, save
from rulewright.cli.parse.names import Aliased, expand, game_or_file, pick
from rulewright.cli.render.output import say, warn
from rulewright.common.errors import Invalid
from rulewright.common.text import read_bytes
from rulewright.common.words import counted, listed
from rulewright.house_rules import choose

_force = click.option("--force", is_flag=True, help="Replace FILE if it exists.")


@command("import")
@click.argument("file", type=FILE)
@click.option("--hidden", is_flag=True, help="Hide their numbers from the players.")
@click.option("--playable", is_flag=True, help="Offer them to the players who join.")
@click.option("--encoding", default="", metavar="NAME", help="Of a file that is not Unicode, such as windows-1250.")
@click.option("--check", is_flag=True, help="Read the file and show any warnings, but add nothing.")
def import_(invocation: Invocation, file: Path, hidden: bool, playable: bool, encoding: str, check: bool) -> None:
    """Add sheets from a .csv, .xlsx, .ods, .toml or .json file.

    They are added all or none, as one event that can be undone. A spreadsheet has a sheet on each row, and fields as
    its columns. For one to fill in, export a campaign's sheets, even if it has none yet.
    """
    from rulewright.transfer.sheets import MAX_BYTES, read_sheets

    campaign = invocation.campaign
    sheets, warnings = read_sheets(campaign.rules, read_bytes(file, MAX_BYTES), str(file), campaign.sheets, encoding)
    request = {"op": "add", "sheets": sheets, "hidden": hidden, "playable": playable}
    reply = {"sheets": sheets} if check else invocation.ask(request)
    for warning in () if invocation.as_json else warnings:
        warn(warning)
    ids = ", ".join(list(sheets)[:20]) + (", …" if len(sheets) > 20 else ".")
    words = f"{'Would add' if check else 'Added'} {counted(len(sheets), 'sheet')}: {ids}"
    invocation.print(reply | {"warnings": warnings}, words)


class _Exports(click.Group):
    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        found = self.commands.get(expand(name, self.commands))
        if found is None and not ctx.resilient_parsing:
            raise Invalid(f"Say what to export first: {listed(self.commands, 'or')}. Then name the file.")
        return found


@click.group(cls=_Exports)
def export() -> None:
    """Write out the sheets, the whole campaign, or the log."""


@export.command("sheets")
@click.argument("file", type=FILE, default="-")
@click.option("--only", multiple=True, metavar="SHEET", help="Just this sheet. Give it again for more.")
@click.option("--format", type=click.Choice(["csv", "toml", "json"]), help="The default is FILE's ending, or csv.")
@_force
@pass_invocation
def export_sheets(invocation: Invocation, file: Path, only: tuple[str, ...], format: str | None, force: bool) -> None:
    """Write the sheets as CSV, TOML or JSON, for `import`."""
    from rulewright.transfer.sheets import format_of
    from rulewright.transfer.writing import write_sheets

    rules = invocation.rules_if_any()  # a variant need not be loaded
    stored = invocation.campaign.view().exported_sheets()
    names = Aliased({id: sheet["name"] for id, sheet in stored.items()})
    ids = [pick("sheet", typed, names) for typed in only] or stored
    sheets = {id: {name: value for name, value in stored[id].items() if name != "id"} for id in ids}
    format = format or ("csv" if str(file) == "-" else format_of(str(file)))
    save(file, write_sheets(rules, sheets, format), force, counted(len(sheets), "sheet"), invocation.path)


@export.command("campaign")
@click.argument("file", type=FILE, default="-")
@_force
@pass_invocation
def export_campaign(invocation: Invocation, file: Path, force: bool) -> None:
    """Write everything as JSON, secrets too, for `restore`."""
    from rulewright.transfer import campaigns

    data = campaigns.export_campaign(invocation.campaign)
    save(file, data, force, "the whole campaign, with the GM's secrets,", invocation.path)


@export.command("log")
@click.argument("file", type=FILE, default="-")
@click.option("--players", is_flag=True, help="Leave out secret events, the GM's notes and hidden numbers.")
@_force
@pass_invocation
def export_log(invocation: Invocation, file: Path, players: bool, force: bool) -> None:
    """Write the log as Markdown, for the GM or for the players."""
    from rulewright.transfer import markdown

    whose = "the players' log" if players else "the GM's log, with her secrets,"
    data = markdown.export_log(invocation.campaign, players=players)
    save(file, data, force, whose, None if players else invocation.path)


@click.command()
@click.argument("export", type=FILE)
@click.argument("file", type=FILE, required=False)
@pass_invocation
def restore(invocation: Invocation, export: Path, file: Path | None) -> None:
    """Make a new campaign FILE from an exported one.

    FILE may also be given with -c. It must not exist yet. Players join again, since an export holds no tokens.
    """
    from rulewright.transfer.campaigns import MAX_EXPORT_BYTES, restore_campaign

    path = file or invocation.given
    if path is None:
        raise Invalid(f"Name the new campaign's file too: rulewright restore {export} NEW.rulewright")
    restore_campaign(read_bytes(export, MAX_EXPORT_BYTES), str(export), path)
    say(f"Restored the campaign to {path}.")


@click.command("house-rules")
@click.argument("file", type=FILE, default="-")
@click.option("-r", "--rules", metavar="RULES", help="A game or house-rule file. The default is the campaign's rules.")
@_force
@pass_invocation
def house_rules(invocation: Invocation, file: Path, rules: str | None, force: bool) -> None:
    """Write a house-rule file to edit, with every option explained."""
    from rulewright.house_rules.writing import starter_house_rules

    if str(file) != "-" and file.suffix.lower() != ".toml":
        raise Invalid("A house-rule file's name ends in .toml. Try: rulewright house-rules mine.toml --rules GAME")
    if rules is None and invocation.find_path() is None:
        raise Invalid(f"Say which game to start from, with --rules. Choose from {', '.join(games())}.")
    choice = invocation.campaign.view().choice if rules is None else choose(game_or_file(rules))
    save(file, starter_house_rules(choice).encode(), force, f"every option of {choice.make().name}")
