"""What rules read and change: sheets, and the few other records that a game keeps."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import force_setattr

from rulewright.common.caching import cached
from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import About

Name = Annotated[str, About(low=1, high=200)]
NewId = Annotated[str, About("The new sheet's id: letters, digits or _.", new=True)]

TRACKED: dict[int, Any] = {}
"""The records whose reads and writes are being noted, by `id()`. See `odds/model/rules/tracking.py`."""


class Record(Struct, kw_only=True, tag_field="kind", tag=str.lower, forbid_unknown_fields=True):
    """Something that a campaign remembers. Rules change it in place."""

    id: str = ""

    if TYPE_CHECKING:  # every struct has it, but msgspec's stubs don't say so

        def __copy__(self) -> Self: ...

    else:

        def __getattr__(self, name: str) -> Any:
            """Python calls this only for a missing attribute, such as a tracked record's field before it is read."""
            tracked = TRACKED.get(id(self))
            return object.__getattribute__(self, name) if tracked is None else tracked.read(name)

        def __setattr__(self, name: str, value: Any) -> None:
            force_setattr(self, name, value)
            if (tracked := TRACKED.get(id(self))) is not None:
                tracked.writes.append((tracked, name, value))

    @property
    def kind(self) -> str:
        return kind_name(type(self))

    @property
    def key(self) -> str:
        return key_for(type(self), self.id)

    def to_json(self) -> dict[str, Any]:
        """The stored fields, without the id, which belongs to whatever holds the record."""
        data: dict[str, Any] = as_json(self)
        del data["id"]
        return data


class Sheet(Record, kw_only=True):
    """Anyone in the story who has numbers. A game's sheets add their own fields."""

    name: Annotated[str, About("What the table calls them. The default is the id.", high=200)] = ""
    conditions: Annotated[tuple[Name, ...], About("Free text, such as 'prone'.", high=100)] = ()
    notes: Annotated[str, About("The GM's own. At a table, its player has hers apart.", high=20_000, quiet=True)] = ""

    in_everyone: ClassVar[bool] = True
    """False for a kind that "Everyone" leaves out, and that a house rule is for only if it says so."""


def kind_name(kind: type[Record]) -> str:
    return str(kind.__struct_config__.tag)


def key_for(kind: type[Record], id: str) -> str:
    """Where a record is kept. Sheets of all kinds share one set of ids."""
    return _key_prefix(kind) + id


@cached
def _key_prefix(kind: type[Record]) -> str:
    return f"{'sheet' if issubclass(kind, Sheet) else kind_name(kind)}/"
