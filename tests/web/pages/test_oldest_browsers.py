"""The pages use nothing that the oldest browsers they name lack. The versions are from MDN's compatibility tables."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
FILES = {
    path: path.read_text("utf-8")
    for path in (ROOT / "src").rglob("*")
    if path.suffix in (".css", ".js", ".html") and "vendor" not in path.parts
}
STATED = re.compile(r"Safari ([\d.]+) \(iOS \1\), Chrome (\d+) or Firefox (\d+)")

# What a page would break without, and the first Safari, Chrome and Firefox to have it.
FEATURES = {
    r":has\(": (15.4, 105, 121),
    r"\d[dsl]v[hw]\b": (15.4, 108, 101),
    r"\binert\b": (15.5, 102, 112),
    r"@container\b": (16, 105, 110),
    r"\bsubgrid\b": (16, 117, 71),
    r"color-mix\(": (16.2, 111, 113),
    r"\(\?<[=!]": (16.4, 62, 78),
    r"@media[^{]*[<>]": (16.4, 104, 102),
    r"\dlh\b": (16.4, 109, 120),
    r"\bpopovertarget\b|\.showPopover\(": (17, 114, 125),
    r"\.(union|intersection|difference)\(": (17, 122, 127),
    r"[{;]\s*&": (17.2, 120, 117),
    r"AbortSignal\.any\(": (17.4, 116, 124),
    r"\.groupBy\(": (17.4, 117, 119),
    r"\.withResolvers\(": (17.4, 119, 121),
    r"light-dark\(": (17.5, 123, 120),
}


def test_the_stated_versions_are_those_that_the_pages_need():
    used = [versions for feature, versions in FEATURES.items() if re.search(feature, "\n".join(FILES.values()))]
    texts = [*FILES.values(), *(page.read_text("utf-8") for page in (ROOT / "docs").rglob("*.md"))]
    stated = {tuple(map(float, found)) for text in texts for found in STATED.findall(text)}
    assert stated == {tuple(map(max, zip(*used, strict=True)))}


@pytest.mark.parametrize(
    "name", ["backdrop-filter", "box-decoration-break", "mask", "mask-image", "print-color-adjust", "user-select"]
)
def test_a_property_has_the_prefix_that_some_of_them_need(name):
    rules = [rule for path, text in FILES.items() if path.suffix == ".css" for rule in re.findall(r"{[^{}]*}", text)]
    assert [rule for rule in rules if re.search(rf"[\s{{;]{name}:", rule) and f"-webkit-{name}:" not in rule] == []
