"""The lab's templates, which can also use the table's and the reports'."""

import json

from jinja2 import ChoiceLoader, Environment, PackageLoader
from msgspec import to_builtins

from rulewright.core.described import sheet_kinds
from rulewright.house_rules.format.shape import STEPS
from rulewright.web.lab.cards.drafts import shown

templates = Environment(
    loader=ChoiceLoader([PackageLoader(f"rulewright.{package}") for package in ("web.lab", "web", "reports")]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["sheet_kinds"] = sheet_kinds
templates.filters["json"] = lambda value: json.dumps(to_builtins(value))
templates.filters["typed"] = lambda value: value if isinstance(value, str) else json.dumps(value)
templates.filters["shown"] = shown
templates.globals["STEPS"] = STEPS
