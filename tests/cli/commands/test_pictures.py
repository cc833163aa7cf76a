"""`picture` and `portrait`."""

from base64 import b64encode
from pathlib import Path

from PIL import Image

from rulewright import Campaign
from rulewright.protocol import answer
from tests.pictures import picture_file


def test_a_portrait_from_a_file_or_an_id(kids):
    Path("maya.jpg").write_bytes(picture_file("JPEG"))
    assert kids("portrait ma maya.jpg") == "Maya has a new portrait.\n"
    id = kids("picture maya.jpg").strip()
    kids(f"portrait sam {id}")
    kids("portrait maya --remove")
    assert kids.json("show")["portraits"] == {"sam": id}
    kids(f"picture {id} --save copy.webp")
    with Image.open("copy.webp") as copy:
        assert copy.size == (40, 20)
    assert "Can't read gone.jpg" in kids.fails("portrait maya gone.jpg")
    assert "or give --remove" in kids.fails("portrait maya")


def test_a_portrait_in_a_prepared_set_from_a_programs_bytes(kids):
    with Campaign.open("kids.rulewright") as campaign:
        id = answer({"op": "picture", "data": b64encode(picture_file()).decode()}, campaign)["picture"]
        answer({"op": "prepare", "name": "Attic", "sheets": {"kit": {"name": "Kit", "age": 9}}}, campaign)
    assert kids(f"portrait ki {id} --prepared att").startswith("In Attic, Kit has a new portrait.")
    assert kids.json("show")["prepared"]["Attic"]["portraits"] == {"kit": id}


def test_a_handout_and_the_board_take_a_picture(kids):
    Path("map.png").write_bytes(picture_file())
    kids("handout Map --picture map.png")
    id = kids.json("show")["handouts"][-1]["picture"]
    kids(f"board 24 12 --picture {id}")
    assert (len(id), kids.json("show")["board"]["picture"]) == (24, id)
    assert "needs a title" in kids.fails("handout --picture map.png")
