"""Reads a page's HTML, and turns its forms into requests as `values.js` and `sending.js` do."""

import json
import re
from functools import lru_cache
from html import unescape

# The templates close every tag and quote every value. `html.parser` would take most of an evening's time.
TAG = re.compile(r"<(/?)(\w+)([^>]*)>([^<]*)")
ATTRIBUTE = re.compile(r"""([\w-]+)(?:="([^"]*)"|='([^']*)')?""")
VOID = {"input", "meta", "link", "img", "br", "hr", "use", "path", "circle", "rect"}
BUTTON = re.compile(r"<button([^>]* data-(?:post|open)=[^>]*)>")
LINK = re.compile(r'<a[^>]* href="(/prepare|/log[^"]*)"')
FORM = re.compile(r"<form[^>]* data-post=.*?</form>", re.DOTALL)


@lru_cache(maxsize=20_000)
def attributes(text):
    return {name: unescape(double or single) for name, double, single in ATTRIBUTE.findall(text)}


class Element:
    def __init__(self, tag, attrs, parent=None, text=""):
        self.tag, self.attrs, self.parent, self.children = tag, attrs, parent, []
        self.value = unescape(text).removeprefix("\n") if tag == "textarea" else attrs.get("value", "")
        self.checked = "checked" in attrs or "selected" in attrs

    def __contains__(self, name):
        return name in self.attrs

    def __getitem__(self, name):
        return self.attrs.get(name)

    def all(self, *tags):
        for child in self.children:
            if child.tag in tags:
                yield child
            if child.tag != "template":
                yield from child.all(*tags)

    @property
    def fields(self):
        """The controls directly inside a form, a group or a list."""
        inner = (child for child in self.children if child.tag != "template")
        return [field for child in inner for field in ([child] if "data-kind" in child else child.fields)]

    @property
    def entry(self):
        return next(self.all("input", "textarea", "select"))


def parse(html):
    """The element that this HTML begins with."""
    root = at = Element("", {})
    for closing, tag, attrs, text in TAG.findall(html):
        if not closing:
            at.children.append(element := Element(tag, attributes(attrs), at, text))
            at = at if tag in VOID else element
        elif tag not in VOID:
            assert tag == at.tag, f"</{tag}> closes <{at.tag}>"
            at = at.parent
    return root.children[0]


def controls(html):
    """Each button that opens a dialog or sends a request, each form that sends one, and links to pages of controls."""
    buttons = [Element("button", attributes(text)) for text in BUTTON.findall(html)]
    buttons += [Element("button", {"data-open": unescape(url)}) for url in LINK.findall(html)]
    return [it for it in buttons if "disabled" not in it] + list(filter(senders, map(parse, FORM.findall(html))))


def senders(form):
    """The buttons that send a form. One that sends itself has None."""
    found = [it for it in form.all("button") if "data-with" in it or it["type"] != "button"]
    return [None] if "data-auto" in form else [it for it in found if "disabled" not in it]


def selected(select):
    options = list(select.all("option"))
    return next((it for it in options if it.checked), options[0]).value


def read(field):
    match field["data-kind"]:
        case "flag":
            return field.entry.checked
        case "number":
            text = field.entry.value
            return json.loads(text) if re.fullmatch(r"-?[\d.]+", text) else {"roll": text} if text else None
        case "text" | "long":
            return field.entry.value
        case "select":
            return json.loads(selected(field.entry))
        case "one":
            return next((json.loads(it.value) for it in field.all("input") if it.checked), None)
        case "many":
            return [json.loads(it.value) for it in field.all("input") if it.checked]
        case "list":
            return [value for value in map(read, field.fields) if value not in (None, "")]
        case "table":
            return {it.parent.entry.value: read(it) for it in field.fields}
        case "group":
            return {it["data-name"]: value for it in field.fields if (value := read(it)) is not None}
        case "json":
            return json.loads(field.entry.value or "null")
    raise AssertionError(f"Teach `read` what values.js does with a control of kind {field['data-kind']}.")


def is_empty(value):
    return value is None or value is False or value in ("", [])


def is_unfilled(field):
    return "data-required" in field and field["data-kind"] not in ("flag", "list", "long") and is_empty(read(field))


def values_of(form):
    values = {}
    for field in form.fields:
        value, unsent = read(field), field["data-unsent"]
        if unsent and (value == json.loads(unsent) or (unsent == "null" and is_empty(value))):
            continue
        if "data-removals" in form and field["data-kind"] == "table":
            value = dict.fromkeys(json.loads(unsent)) | value
        values[field["data-name"]] = value
    return values


def request_of(form, button):
    if button and "data-say" in button:
        return _said(form)
    request, values = json.loads(form["data-post"]), values_of(form)
    if kind := form["data-new-sheet"]:
        request["sheets"] = {_id_from(values["name"], form): {"kind": kind, **values}}
    else:
        if name := form["data-new-id"]:
            values[name] = _id_from(values["name"], form)
        if who := form["data-who"]:
            chosen = values.pop(who)
            values.update({who: chosen[0]}) if len(chosen) == 1 else request.update(each=chosen)
        place = request
        for name in (form["data-into"] or "").split():
            place = place.setdefault(name, {})
        place.update(values)
    added = json.loads((button and button["data-with"]) or "{}")
    request |= added | ({"args": request.get("args", {}) | added["args"]} if "args" in added else {})
    asking = request["op"] == "ask"
    for box in form.all("input", "select"):
        if (name := box["data-extra"]) and "hidden" not in box:
            value = selected(box) if box.tag == "select" else box.checked if box["type"] == "checkbox" else box.value
            value = int(value) if box["type"] == "number" else value
            if (name == "secret" or asking == (name == "prompt")) and (value or "checked" in box):
                request[name] = value
        elif "data-real-dice" in box and box.checked and not asking:
            request["dice"] = []
    return request


def _said(form):
    """As `talk.js` does."""
    ticked, request = [it for it in form.all("input") if it.checked], {"op": "note", "text": form.entry.value}
    if any("data-whisper" in it for it in ticked):
        return request | {"to": [it.value for it in ticked if it["name"] == "to"]}
    return request | {"secret": any(it["data-extra"] == "secret" for it in ticked)}


def _id_from(name, form):
    taken, stem = json.loads(form["data-taken"]), "_".join(re.findall(r"[^\W_]+", name.lower()))
    return next(id for id in (stem, *(f"{stem}_{number}" for number in range(2, 99))) if id not in taken)
