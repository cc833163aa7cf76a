"""The `play` prompt's keyboard: the shell's own completions, and a history that outlasts the evening."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import ShellComplete
from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.quoting import last_word, quote, split_line
from rulewright.common.errors import RulewrightError
from rulewright.common.text import harmless


class Completions(Completer):
    """Offers at the prompt what Tab offers in a shell."""

    def __init__(self, root: click.Command, invocation: Invocation) -> None:
        self.shell = ShellComplete(root, {"obj": invocation}, "rulewright", "")

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before, begun = last_word(document.text_before_cursor)
        with suppress(RulewrightError, click.ClickException):
            words = split_line(before)
            # Click completes only the value of --flag=value.
            kept = begun.index("=") + 1 if begun.startswith("-") and "=" in begun else 0
            for item in self.shell.get_completions(words[words[:1] == ["help"] :], begun.strip("\"'")):
                if item.type == "plain":
                    meta = harmless(item.help or "")
                    yield Completion(quote(item.value), kept - len(begun), display=item.value, display_meta=meta)


def line_reader(root: click.Command, invocation: Invocation) -> Callable[[str], str]:
    """A function that asks for one line, given its prompt."""
    keyboard: PromptSession[str] = PromptSession(
        completer=Completions(root, invocation),
        history=_history(),
        auto_suggest=AutoSuggestFromHistory(),
        complete_while_typing=False,
        reserve_space_for_menu=5,
    )
    return lambda prompt: keyboard.prompt([("bold ansicyan", prompt)])


def _history() -> History:
    try:
        file = Path(os.environ.get("RULEWRIGHT_HOME") or user_state_path("rulewright", appauthor=False), "history")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)  # it holds the GM's secrets
        file.open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)
