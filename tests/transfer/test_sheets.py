import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Invalid, RulewrightError, TooBig, load
from rulewright.testing.generating import Maker
from rulewright.transfer.sheets import ENCODINGS, FORMATS, MAX_SHEETS, read_sheets
from rulewright.transfer.writing import write_sheets
from tests.properties import examples

LF2, ACID = load("lf2"), load("acid-age")
CLEAN = "name,age,spirit,positive,negative\nZoë,9,3,Brave; Fleet of Foot,Screamer\nSam O’Neil,7,2,,\n"
KIDS = {
    "zoe": LF2.sheet("zoe", name="Zoë", age=9, spirit=3, positive=["Brave", "Fleet of Foot"], negative=["Screamer"]),
    "sam_oneil": LF2.sheet("sam_oneil", name="Sam O’Neil", age=7, spirit=2),
}
EXPECTED = {id: kid.to_json() for id, kid in KIDS.items()}
TABS = CLEAN.replace(",", "\t")
quick = examples(8)


def read(text, name="party.csv", rules=LF2, taken=()):
    return read_sheets(rules, text if isinstance(text, bytes) else text.encode(), name, taken)


SAVED_AS = {
    "clean": CLEAN,
    "tabs": TABS,
    "semicolons": CLEAN.replace(",", ";").replace("Brave; ", "Brave, ").replace(";3;", ";3,0;"),
    "a list with commas": CLEAN.replace("Brave; Fleet of Foot", '"Brave, Fleet of Foot"'),
    "a list in lines": CLEAN.replace("Brave; Fleet of Foot", '"Brave\r\nFleet of Foot"'),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": TABS.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": TABS.encode("utf-16-le"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "a title": "Our kids, by name; autumn,,,,\n\n" + CLEAN,
    "a title that starts as a bitmap does": "BMX kids\n" + CLEAN,
    "a title that starts as a song does": "ID3\n" + CLEAN,
    "a title that is a heading": "Notes\n" + CLEAN,
    "Excel's sep line": "sep=,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "blank columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "headings in words": CLEAN.replace(CLEAN.split()[0], " NAME , Age,Spirit:,positive_qualities,Negative  Qualities"),
    "3.0": CLEAN.replace(",3,", ",3.0,").replace(",9,", ",9.00,"),
    "spaces": CLEAN.replace(",", " , "),
    "none for a list": CLEAN.replace("2,,", "2,None,-"),
    "short rows": CLEAN.replace("2,,", "2"),
    "a repeated header": CLEAN + CLEAN.split()[0],
    "a code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them_read_the_same_as_clean_ones(form):
    assert read(SAVED_AS[form]) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"maya": {"name": "Maya", "age": 9, "positive": ["Brave"], "derived": {"boxes": 1}}}'),
        ("a.json", '{"op": "add", "sheets": {"maya": {"name": "Maya", "age": 9.0, "positive": ["Brave"]}}}'),
        ("a.JSON", '[{"Name": "Maya", "Age": "9", "Positive Qualities": "Brave"}]'),
        ("a.json", '{"name": "Maya", "age": 9, "positive": ["Brave"]}'),
        ("a.toml", '[maya]\nname = "Maya"\nage = 9\npositive = ["Brave"]'),
        ("a.toml", '[sheets.maya]\nname = "Maya"\nage = 9\npositive = ["Brave"]'),
        ("a.toml", '[[kids]]\nname = "Maya"\nage = 9\npositive = ["Brave"]'),
    ],
)
def test_the_shapes_of_json_and_toml(name, text):
    assert read(text, name)[0] == {"maya": LF2.sheet("maya", name="Maya", age=9, positive=["Brave"]).to_json()}


def test_figures_and_mobs_in_one_table():
    found, warnings = read(
        "Name,Count,Fierce,Max Health,Morale,Wounds,Attacks\n"
        'Warriors,5,1,2,6,,"Spear (range=2, wound=1); Sling (Stat: Primal)"\n'
        'Chief,1,3,9,4,"2,D3",\n',
        rules=ACID,
    )
    attacks = [{"name": "Spear", "range": 2, "wound": 1}, {"name": "Sling", "stat": "primal"}]
    members = [{"count": 5, "fierce": 1, "max_health": 2}]
    warriors = ACID.sheet("w", kind="mob", name="Warriors", members=members, attacks=attacks, notes="Resolve: 6")
    assert found == {
        "warriors": warriors.to_json(),
        "chief": ACID.sheet("c", name="Chief", fierce=3, max_health=9, resolve=4, wounds=[2, 3]).to_json(),
    }
    assert warnings == ["party.csv, row 2 (Warriors): A mob has no resolve, so it was put in its notes."]
    exported = write_sheets(ACID, found, "csv")
    assert b"Spear (range=2, wound=1)" in exported
    assert read_sheets(ACID, exported, "party.csv") == (found, [])


@pytest.mark.parametrize(
    ("rules", "text", "said"),
    [
        (
            LF2,
            "Title\n\nname,age,sprit\nMaya,9,3",
            "row 3, column C: 'sprit' is not a field in lf2. Did you mean 'spirit'",
        ),
        (LF2, "name,Age\nMaya,9\n\nSam,seven", "row 4, column B (Age): age must be a whole number from 1 to 99"),
        (LF2, "name,age\nMaya,9.5", "row 2, column B (age): age must be a whole number from 1 to 99, not 9.5"),
        (LF2, "name,age\nMaya,NaN", "not 'NaN'"),
        (LF2, "name,age\nMaya,1_0", "not '1_0'"),
        (LF2, "name,age\nMaya,", "row 2, column B (age): age is missing"),
        (LF2, "name,age\n,9", "row 2, column A (name): a sheet needs a name or an id"),
        (LF2, "name,age,positive\nMaya,9,Brave,Quick", "row 2, column D: 'Quick' has no heading"),
        (LF2, 'name,age\n"Maya,9\nSam,7', 'row 2: A cell that starts with "'),
        (LF2, "name,age,soul\nMaya,9,3", "'soul' is not a field in lf2"),
        (LF2, "name,age,positive\nMaya,9,Brave; brave", "row 2: Maya lists the Quality 'brave' twice"),
        (LF2, "id,age\nmaya,9\nmaya,8", "row 3, column A (id): the id 'maya' is in use"),
        (LF2, "id,age\nmaya lee,9", "row 2, column A (id): id must be an id"),
        (LF2, "Maya,9\nSam,7", "has no header"),
        (ACID, "Party Member Name;Primal Score\nOne;3", "Row 1 has 'Party Member Name' and 'Primal Score'."),
        (LF2, "name,age,positive\nMaya,9,#REF!", "row 2, column C (positive): It shows the error #REF!"),
        (ACID, "name,attacks\nOrc,{" + "a." * 20 + "a=1}", "starts like JSON or TOML, but is neither"),
        (LF2, "name,age\n", "has no sheets"),
        (LF2, " \n", "is empty"),
        (LF2, b"PK\x03\x04\x14\0", "save it as CSV"),
        (ACID, "name,resolve,Morale\nOrc,1,2", "column C: 'Morale' is a second column for resolve"),
        (LF2, "name,age,Qualities\nMaya,9,Brave", "'Qualities' is not a field in lf2. Did you mean 'positive'"),
        (LF2, "Character,age\nMaya,9", "'Character' is not a field in lf2. The fields are id, kind, name"),
        (ACID, "name,kind,count\nOrc,figure,4", "row 2, column C (count): a figure has no count"),
        (ACID, "name,count,members\nOrcs,4,(count=2)", "give members or count, not both"),
        (ACID, "name,damage\nOrc,1.000", "could mean 1 or 1000"),
        (ACID, "name,attacks\nOrc,Axe (sharp)", "attacks #1 must be written as Name (field=value"),
    ],
)
def test_a_mistake_is_named_by_row_and_column(rules, text, said):
    with pytest.raises(Invalid, match=re.escape(said)):
        read(text, rules=rules)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"maya": {"age": 9}, "maya": {"age": 8}}', "gives 'maya' twice"),
        ('{"maya": {"age": true}}', "'maya': age must be a whole number from 1 to 99, not true"),
        ('{"maya": {"age": 9, "id": "sam"}}', "another id"),
        ('{"maya": {"age": 9, "name": "\\ud800"}}', "not readable text"),
        ('{"maya": 3}', "must be a table of fields"),
        ('{"maya": {"age": 9,}}', "line 1 column"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_in_json(text, said):
    with pytest.raises(Invalid, match=re.escape(said)):
        read(text, "a.json")


def test_every_bad_row_is_listed_at_once():
    with pytest.raises(Invalid) as caught:
        read("name,age\n" + "Maya,0\n" * 12)
    lines = str(caught.value).splitlines()
    assert (len(lines), lines[9][:17], lines[10]) == (11, "party.csv, row 11", "And 2 more sheets.")


def test_too_many_sheets():
    with pytest.raises(TooBig):
        read("name,age\n" + "Maya,9\n" * (MAX_SHEETS + 1))


def test_ids_made_from_names_keep_clear_of_all_others():
    found, warnings = read("id,name,age\n,Maya,9\nmaya_2,Other,8\n", taken=["maya"])
    assert list(found) == ["maya_3", "maya_2"]
    assert warnings == ["party.csv, row 2 (Maya): The id 'maya' is in use, so this one is 'maya_3'."]


def test_breaking_the_creation_rules_is_a_warning():
    found, warnings = read("name,age,spirit\nJune,6,5")
    assert found["june"]["spirit"] == 5
    assert warnings == ["party.csv, row 2 (June): Spirit 5 is over the cap of 3 at age 6."]


def test_rows_that_are_left_out_get_a_warning():
    found, warnings = read("Theo,11,2\nname,age,spirit\nMaya,9,3\nSam,7,2\nTotal,16,5")
    assert list(found) == ["maya", "sam"]
    assert [warning[:16] for warning in warnings] == ["party.csv, row 1", "party.csv, row 5"]


def test_a_list_that_spills_into_the_next_column_gets_a_warning():
    _, warnings = read("name,age,positive,negative\nMaya,9,Brave,Quick,\nSam,7,Brave,,")
    assert warnings == [
        "party.csv, row 2: It has more cells than the header. If a list spilled over, put it in quotes."
    ]


@pytest.mark.parametrize(
    ("name", "id"), [("Zoe\u0308 Ann", "zoe_ann"), ("민준", "민준"), ("ジロー", "ジロー"), ("Outcome", "outcome_2")]
)
def test_ids_from_names_in_any_script(name, id):
    assert list(read(f"name,age\n{name},9")[0]) == [id]


def test_an_assumed_encoding_is_told_with_the_names_that_it_gave():
    found, (warning,) = read(CLEAN.encode("cp1252"))
    assert found == EXPECTED
    assert "read as Windows-1252, which gives 'Zoë' and 'O’Neil'" in warning
    with pytest.raises(Invalid, match=r"age must be(.|\n)*read as Windows-1251, which gives 'Мария'"):
        read("name,age\nМария,0\n".encode("cp1251"))


@pytest.mark.parametrize(("name", "encoding"), [("Jiří", "windows-1250"), ("Аня", "cp1251"), ("Jürgen", "Mac Roman")])
def test_a_named_encoding_is_used(name, encoding):
    found, warnings = read_sheets(LF2, f"name,age\n{name},9".encode(encoding), "a.csv", encoding=encoding)
    assert ([sheet["name"] for sheet in found.values()], warnings) == ([name], [])


@pytest.mark.parametrize(
    ("encoding", "said"), [("klingon", "no encoding"), ("zip", "no encoding"), ("utf-8", "not in")]
)
def test_a_wrong_encoding_is_refused(encoding, said):
    with pytest.raises(Invalid, match=said):
        read_sheets(LF2, CLEAN.encode("cp1252"), "a.csv", encoding=encoding)


def test_every_encoding_on_offer_exists():
    assert all(read_sheets(LF2, b"name,age\nAl,9", "a.csv", encoding=name)[0]["al"]["age"] == 9 for name in ENCODINGS)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", "Name,Health,Willpower\nOrc,11,4"), ("a.json", '{"name": "Orc", "Health": 11, "willpower": 4}')],
)
def test_health_and_willpower_are_their_maximums(name, text):
    orc = ACID.sheet("orc", name="Orc", max_health=11, max_willpower=4)
    assert read(text, name, ACID) == ({"orc": orc.to_json()}, [])


def test_a_derived_value_is_checked_and_left_out():
    found, warnings = read("Name,Health,Max Health\nOrc,11,11\nImp,2,5", rules=ACID)
    assert [sheet["max_health"] for sheet in found.values()] == [11, 5]
    assert warnings == ["party.csv, row 3 (Imp): The rules make its Health 5, so 2 was left out."]


def test_extra_columns_of_text_go_in_the_notes():
    found, warnings = read("Name,Age,Remarks,Notes\nMaya,9,Left-handed,Shy\nSam,7,,")
    assert [sheet["notes"] for sheet in found.values()] == ["Shy\nRemarks: Left-handed", ""]
    assert warnings == ["party.csv: No field is called 'Remarks', so that text was put in the notes."]


def test_null_leaves_the_default():
    found, _ = read('{"al": {"age": 9, "notes": null, "positive": null, "id": null}}', "a.json")
    assert found == {"al": LF2.sheet("al", age=9).to_json()}


def test_flags_survive_a_spreadsheet_in_another_language():
    found, _ = read("name,age,just_failed_fear\nAl,9,WAHR\nBo,9,FALSCH")
    rows = csv.DictReader(io.StringIO(write_sheets(LF2, found, "csv").decode("utf-8-sig")))
    assert [row["just_failed_fear"] for row in rows] == ["yes", "no"]


@pytest.mark.parametrize("header", ["Name,Fierce", "id,Name,Fierce", "Fierce,Name", ",Name,Fierce"])
def test_a_footer_is_left_out_whichever_column_it_is_in(header):
    row = header.replace("Name", "Orc").replace("Fierce", "2").replace("id", "orc")
    found, (warning, *_) = read(f"{header}\n{row}\nLast updated in March", rules=ACID)
    assert list(found) == ["orc"]
    assert "row 3: 'Last updated in March' has none of the game's own fields, so it was left out" in warning


def test_names_alone_are_sheets_where_no_row_has_more():
    assert list(read("Name,Fierce,Notes\nOrc,,Big\nImp", rules=ACID)[0]) == ["orc", "imp"]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_name_may_start_with_a_quoted_nickname(separator):
    found, _ = read('name,age\n"Slick" Sam,9\n"Al" ,8\n"Bo" and "Jo",7'.replace(",", separator))
    assert [kid["name"] for kid in found.values()] == ['"Slick" Sam', "Al", '"Bo" and "Jo"']


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "x = {{ y = 1, {} = 1 }}"])
@pytest.mark.parametrize("part", ["a.", '"a" . ', "'='."])
def test_a_toml_key_of_many_parts_is_refused_before_it_is_read(form, part):
    with pytest.raises(TooBig, match="line 2: A key has more than 16 parts"):
        read("\n" + form.format(part * 2000 + "a"), "a.toml")


def test_too_many_toml_tables_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr("rulewright.common.text.MAX_TABLES", 5)
    with pytest.raises(TooBig, match="more than 5 tables"):
        read("[a]\n[b.c]\nd.e.f.g = 1", "a.toml")


def test_typed_quotes_and_apostrophes_are_kept():
    (kid,) = read('name,age,notes,positive\n"""Ace""",9,\'Tis true,"Small, but Fierce; Quick"')[0].values()
    assert (kid["name"], kid["notes"], kid["positive"]) == ('"Ace"', "'Tis true", ["Small, but Fierce", "Quick"])


def assert_round_trip(rules, party, format):
    data = write_sheets(rules, party, format)
    assert list(read(data, f"out.{format}", rules)[0].items()) == list(party.items())
    if format == "csv":
        for separator in ",;\t":
            rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator)
            texts = [cell for row in rows for cell in row if not re.fullmatch(r"-[0-9]+", cell)]
            assert not [cell for cell in texts if re.match(r"\s*([=+@]|-\S)|\t", cell)]


AWKWARD = ["=1+1", "+1", "-x", "@A1", "'=x", "''=x", "\t=x", " x ", "a;=b", "a\n=b", "a\r\nb", "a,b", "a;b", "none"]
AWKWARD += ['"x"', '" x"', '["x"]', "[x", "{}", "Total", "007", "a (b=c)", "a\0", "x\u2028y", "```", "\ufeffx"]
AWKWARD += ["#REF!", '"Slick" Sam', 'a,"b" c', 'a\n"b" c']


@pytest.mark.parametrize("format", FORMATS)
def test_awkward_text_comes_back_exactly(format):
    party = {}
    for number, text in enumerate(AWKWARD):
        fields = {"name": text, "notes": text, "conditions": [text], "attacks": [{"name": text, "range": 1.125}]}
        party[f"n{number}"] = ACID.sheet("any", **fields).to_json()
    party |= {id: ACID.sheet(id).to_json() for id in ("sheets", "name", "total", "mob", "1")}
    assert_round_trip(ACID, party, format)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("game", ["lf1", "lf2", "acid-age"])
@quick
@given(data=st.data())
def test_any_sheets_come_back_exactly(game, format, data):
    rules = load(game)
    assert_round_trip(rules, Maker(rules, data.draw(st.randoms()), wild=True).sheets(), format)


def test_no_sheets_give_a_header_to_fill_in():
    assert write_sheets(LF2, {}, "csv").decode("utf-8-sig").startswith("id,kind,name,age,hands,")


WORDS = st.sampled_from(["name", "id", "kind", "mob", "count", "members", "attacks", "wounds", "sheets", "1", "a(b=)"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@examples(50)
@given(ANY_JSON, st.lists(WORDS | st.sampled_from(',,,\n";[{(')).map("".join), st.binary())
def test_nonsense_is_read_or_refused_but_never_crashes(value, text, junk):
    for data, name in ((json.dumps(value), "a.json"), ("name,attacks\n" + text, "a.csv"), (junk, "a.csv")):
        try:
            found, _ = read(data, name, ACID)
        except RulewrightError:
            continue
        assert all(ACID.sheet(id, **sheet).to_json() == sheet for id, sheet in found.items())
