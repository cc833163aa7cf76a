"""The lab's templates, which can also use the table's."""

import json

from jinja2 import ChoiceLoader, Environment, PackageLoader
from msgspec import to_builtins

from rulewright.web.lab.drafts import shown

templates = Environment(
    loader=ChoiceLoader([PackageLoader("rulewright.web.lab"), PackageLoader("rulewright.web")]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(json=lambda value: json.dumps(to_builtins(value)), shown=shown)
