"""Pictures over HTTP."""

from io import BytesIO

from PIL import Image

from tests.pictures import picture_file


def test_a_picture_that_she_cant_see_is_like_one_that_doesnt_exist(serve):
    table = serve()
    ann, picture = table.player("Ann"), table.gm.post("/api/pictures", content=picture_file()).json()["picture"]

    def got(id, **headers):
        reply = ann.get(f"/api/pictures/{id}", headers=headers)
        return reply.status_code, {**reply.headers, "date": ""}, reply.content

    unknown, kept = got("0" * 24), {"if-none-match": f'"{picture}"'}
    assert (unknown[0], got(picture)) == (404, unknown)
    table.ask("portrait", sheet="sam", picture=picture)
    status, headers, content = got(picture)
    assert (status, headers["content-type"], headers["cache-control"]) == (200, "image/webp", "private, no-cache")
    assert (Image.open(BytesIO(content)).size, got(picture, **kept)[0]) == ((40, 20), 304)
    table.ask("undo")
    assert got(picture, **kept) == unknown


def test_a_players_picture_is_for_a_portrait(serve):
    table = serve()
    ann, file = table.player("Ann"), picture_file(size=(1_000, 500))
    assert ann.post("/api/pictures", content=file).status_code == 403
    table.ask("claim", ann, sheet="maya")
    picture = ann.post("/api/pictures", content=file).json()["picture"]
    table.ask("portrait", ann, sheet="maya", picture=picture)
    sizes = [Image.open(ann.get(f"/api/pictures/{picture}{query}")).size for query in ("", "?size=small")]
    assert sizes == [(800, 400), (256, 128)]


def test_nothing_is_stored_of_a_file_that_is_refused(serve):
    table = serve()
    before = table.path.read_bytes()
    replies = [table.gm.post("/api/pictures", content=body) for body in (b"Dear diary", bytes(25_000_001))]
    replies.append(table.gm.post("/api", json={"op": "picture", "file": __file__}))
    says = ["That file is not a JPEG", "That file is over 25 MB", "Over HTTP, a picture is"]
    assert [(it.status_code, it.json()["error"]["message"][:23]) for it in replies] == [
        *zip((400, 413, 400), says, strict=True)
    ]
    assert table.path.read_bytes() == before
