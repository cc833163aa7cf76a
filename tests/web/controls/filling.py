"""Someone who fills in a form at random, with what it offers and now and then with something typed."""

import json
from copy import deepcopy

from tests.web.controls import markup

NOTATIONS = ["2d6", "1d20 + 3", "4d6kh3", "1d6 + @feet", "1d10 + @fear", "1d6 + @health"]


class Filling:
    def __init__(self, random, new_word):
        self.random, self.new_word = random, new_word
        self.typed = False
        """She gave a value of her own, which the rules may refuse."""
        self.edited = False
        self.words = []
        """What she wrote as prose or as a name."""
        self.prose = []

    def fill(self, field, chance):
        if markup.is_unfilled(field) or self.random.random() < (0.8 if field["data-kind"] == "long" else chance):
            before = markup.read(field)
            self._change(field)
            self.edited |= markup.read(field) != before

    def flip_switches(self, form, button, habits):
        if button and "data-say" in button:
            self._talk(form)
            return
        for box in form.all("input", "select"):
            if box.tag == "select" and "data-extra" in box and "@" in form.entry.value:
                box.attrs = {"data-extra": box["data-extra"]}
                self._pick(list(box.all("option")))
            elif box["type"] == "checkbox" and ("data-extra" in box or "data-real-dice" in box):
                box.checked ^= self.random.random() < habits.get(box["data-extra"] or "real dice", 0.3)
                self.edited |= "checked" in box and not box.checked
            elif box["data-extra"] == "prompt" and "ask" in (button["data-with"] or ""):
                self._write(box)
            elif box["data-extra"] == "copies":
                box.value = str(self.random.choice([1, 1, 2, 3]))

    def _talk(self, form):
        self._write(form.entry)
        self.typed, self.prose = False, self.words[-1:]
        hearers = [it for it in form.all("input") if it["name"] == "to"]
        for box in form.all("input"):
            if ("data-whisper" in box and hearers) or box["data-extra"] == "secret":
                box.checked = self.random.random() < 0.6
        for box in self.random.choices(hearers, k=2) if hearers else ():
            box.checked = True

    def _change(self, field):
        random, kind = self.random, field["data-kind"]
        boxes = [it for it in field.all("input", "option") if "disabled" not in it]
        if kind == "flag":
            field.entry.checked ^= True
        elif kind in ("one", "select") and boxes:
            self._pick(boxes)
        elif kind == "many" and boxes:
            self._tick(field, boxes)
        elif kind == "number":
            box, self.typed = field.entry, True
            number = (
                float(box.value) + random.choice([-1, 1, 2]) if box.value.isdigit() else random.choice([1, 2, 3, 8])
            )
            box.value = str(int(min(float(box["max"]), max(float(box["min"]), number))))
            box.value = "1d4" if "data-dice" in box and random.random() < 0.1 else box.value
        elif field["data-name"] == "notation":
            field.entry.value = random.choice(NOTATIONS)
            self.typed = "@" in field.entry.value
        elif kind in ("text", "long"):
            self._write(field.entry)
        elif kind in ("list", "table", "group"):
            self.typed = True
            self._change_items(field)

    def _pick(self, boxes):
        picked = self.random.choice(boxes)
        for box in boxes:
            box.checked = box is picked

    def _tick(self, field, boxes):
        everyone = next((it for it in field.all("button") if it["data-do"] == "everyone"), None)
        if everyone and self.random.random() < 0.3:
            for box in boxes:
                box.checked = json.loads(box.value) in json.loads(everyone.value)
        else:
            for box in self.random.choices(boxes, k=self.random.choice([1, 1, 1, 2])):
                box.checked ^= True

    def _write(self, box):
        self.words.append(word := self.new_word())
        if box.tag == "textarea":
            self.prose.append(word)
            box.value = f"{box.value}\n{word}".strip()
        else:
            box.value, self.typed = word, True

    def _change_items(self, field):
        if field["data-kind"] == "list" and (not field.fields or self.random.random() < 0.5):
            items, template = (next(it for it in field.children if it.tag == tag) for tag in ("div", "template"))
            items.children += deepcopy(template.children, {id(template): items})
            self._change(field.fields[-1])
        elif field.fields:
            self._change(self.random.choice(field.fields))
