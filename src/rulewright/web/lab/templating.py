"""The lab's templates, which can also use the table's and the reports'."""

import json

from jinja2 import ChoiceLoader, Environment, PackageLoader
from msgspec import to_builtins

from rulewright.web.lab.drafts.draft import TYPING
from rulewright.web.lab.drafts.typed_text import shown

templates = Environment(
    loader=ChoiceLoader([PackageLoader(f"rulewright.{package}") for package in ("web.lab", "web", "reports")]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["json"] = lambda value: json.dumps(to_builtins(value))
templates.filters["typed"] = lambda value: value if isinstance(value, str) else json.dumps(value)
templates.filters["shown"] = shown
templates.globals["TYPING"] = TYPING
