"""`completion`: the script that teaches a shell our commands, sheets and words."""

import click
from click.shell_completion import get_completion_class

from rulewright.cli.root import COMPLETE_VARIABLE, root


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
def completion(shell: str) -> None:
    """Print the script that gives a shell Tab completion.

    \b
    bash:  eval "$(rulewright completion bash)"    in ~/.bashrc
    zsh:   eval "$(rulewright completion zsh)"     in ~/.zshrc
    fish:  rulewright completion fish | source     in config.fish
    """
    writer = get_completion_class(shell)
    assert writer is not None
    click.echo(writer(root, {}, "rulewright", COMPLETE_VARIABLE).source())
