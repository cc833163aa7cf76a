"""The files in `workbooks/` were saved by LibreOffice Calc, but for `party.*` and `huge-duration.xlsx`."""

import io
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from rulewright import Invalid, TooBig, load
from rulewright.transfer.sheets import read_sheets

LF2, ACID = load("lf2"), load("acid-age")
every_format = pytest.mark.parametrize("ending", ["xlsx", "ods", "xls"])


def saved(name):
    return (Path(__file__).with_name("workbooks") / name).read_bytes()


def edited(name, old, new):
    changed = io.BytesIO()
    with ZipFile(io.BytesIO(saved(name))) as before, ZipFile(changed, "w") as after:
        assert any(old in before.read(part) for part in before.namelist())
        for part in before.namelist():
            after.writestr(part, before.read(part).replace(old, new))
    return changed.getvalue()


def workbook(rows, merged=""):
    """An .xlsx of one tab, as a script writes it. `rows` is CSV."""

    def cell(text):
        if text.startswith("="):
            return f"<c><f>{text[1:]}</f><v/></c>"
        return f'<c t="inlineStr"><is><t>{text}</t></is></c>' if text else "<c/>"

    data = "".join(f"<row>{''.join(map(cell, row.split(',')))}</row>" for row in rows.splitlines())
    merges = "".join(f'<mergeCell ref="{each}"/>' for each in merged.split())
    old = ZipFile(io.BytesIO(saved("errors.xlsx"))).read("xl/worksheets/sheet1.xml")
    body = f"<sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>".encode()
    return edited("errors.xlsx", re.search(rb"<sheetData>.*</sheetData>", old)[0], body)


def kids(**fields):
    return {id: LF2.sheet(id, name=id.title(), **each).to_json() for id, each in fields.items()}


@every_format
def test_an_untidy_workbook_is_read_as_it_looks(ending):
    """It has a title, a header of two rows, merged cells, formulas, a hidden row, column and tab, and other tabs."""
    found, warnings = read_sheets(LF2, saved(f"untidy.{ending}"), f"a.{ending}")
    assert found == kids(
        ada={"age": 9, "feet": 3, "spirit": 2, "positive": ["Brave"], "notes": "Twins"},
        ben={"age": 9, "feet": 3, "spirit": 3, "notes": "Twins"},
        cy={"age": 7, "feet": 2, "spirit": 2, "positive": ["Quick"]},
    )
    assert [each.removeprefix(f"a.{ending}, tab ").partition(", so it was left out.")[0] for each in warnings] == [
        "'Places': Its columns are not a sheet's fields",
        "'Sums': Its columns are not a sheet's fields",
        "'Kids', row 7 (Retired): The row is hidden",
        "'Kids', row 11: It looks like a row of totals",
        "'Kids', row 8: 'Upstairs' has none of the game's own fields",
        "'Kids', row 12: 'Last updated in March' has none of the game's own fields",
    ]


@every_format
def test_each_failed_formula_is_named(ending):
    with pytest.raises(Invalid) as caught:
        read_sheets(LF2, saved(f"errors.{ending}"), f"a.{ending}")
    assert [line.partition(". Mend")[0] for line in str(caught.value).splitlines()] == [
        f"a.{ending}, row 2, column C (Feet): It shows the error #DIV/0!",
        f"a.{ending}, row 3, column D (Notes): It shows the error #N/A",
        f"a.{ending}, row 4, column C (Feet): It shows the error #REF!",
    ]


@every_format
def test_a_password_is_named_as_the_cause(ending):
    with pytest.raises(Invalid, match="has a password"):
        read_sheets(LF2, saved(f"password.{ending}"), f"a.{ending}")


@every_format
def test_a_workbook_that_is_cut_short_is_refused(ending):
    with pytest.raises(Invalid, match="can't be read as a spreadsheet"):
        read_sheets(LF2, saved(f"untidy.{ending}")[:3000], f"a.{ending}")


def test_an_old_workbook_whose_sectors_go_round_in_a_loop_is_refused():
    data = bytearray(saved("errors.xls"))
    table = 512 * (1 + int.from_bytes(data[60:64], "little"))  # of the next sector after each small one
    data[table + 8 : table + 12] = (1).to_bytes(4, "little")
    with pytest.raises(Invalid, match="can't be read as a spreadsheet"):
        read_sheets(LF2, bytes(data), "a.xls")


def test_the_ending_need_not_be_right():
    assert list(read_sheets(LF2, saved("untidy.xlsx"), "a.xls")[0]) == ["ada", "ben", "cy"]


def test_a_header_of_two_rows():
    rows = "Name,Stats,,\n,Fierce,Dark,Primal\nAda,3,2,1"
    ada = {"ada": ACID.sheet("ada", name="Ada", fierce=3, dark=2, primal=1).to_json()}
    assert read_sheets(ACID, workbook(rows, "A1:A2 B1:D1"), "a.xlsx") == (ada, [])
    assert read_sheets(ACID, rows.encode(), "a.csv") == (ada, [])


def test_a_name_merged_down_is_one_sheet():
    data = workbook("Name,Age,Positive,Notes\nAda,9,Brave; Tall,Shy\n,,Quick,Kind\nBen,8", "A2:A3 B2:B3")
    ada = {"age": 9, "positive": ["Brave", "Tall", "Quick"], "notes": "Shy\nKind"}
    assert read_sheets(LF2, data, "a.xlsx")[0] == kids(ada=ada, ben={"age": 8})


def test_columns_merged_all_the_way_down_are_one_column():
    data = workbook("Name,,Age,\nAda,,9,covered\nBen,,8,", "A1:B1 A2:B2 A3:B3 C1:D1 C2:D2 C3:D3")
    assert read_sheets(LF2, data, "a.xlsx") == (kids(ada={"age": 9}, ben={"age": 8}), [])


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (saved("huge-duration.xlsx"), "row 2, column E (Notes): It is formatted as a duration"),
        (workbook("Name,Age,Feet\nAda,9,=1+2"), "row 2, column C (Feet): Its formula has no saved result"),
        (workbook("Name,Age\nAda,9\n,8", "A2:A3"), "row 3, column B (Age): This row shares its name"),
        (workbook("Who,Years\nAda,9"), "Row 1 has 'Who' and 'Years'."),
    ],
    ids=["vast", "uncalculated", "two ages", "no fields"],
)
def test_what_cannot_be_known_is_named(data, said):
    with pytest.raises(Invalid, match=re.escape(said)):
        read_sheets(LF2, data, "a.xlsx")


@pytest.mark.parametrize("name", ["party.xlsx", "party.ods"])
def test_a_party_need_not_start_in_the_first_column(name):
    found, warnings = read_sheets(LF2, saved(name), name.upper(), ["zoe"])
    assert [(kid["name"], kid["age"], kid["spirit"]) for kid in found.values()] == [("Zoë", 9, 3), ("Sam O’Neil", 7, 2)]
    assert found["zoe_2"]["positive"] == ["Brave", "Fleet of Foot"]
    assert warnings == [
        f"{name.upper()}, tab 'Treasure': Its columns are not a sheet's fields, so it was left out.",
        f"{name.upper()}, tab 'Kids', row 4 (Zoë): The id 'zoe' is in use, so this one is 'zoe_2'.",
    ]


def test_a_stray_cell_far_away_is_too_big():
    with pytest.raises(TooBig, match="stray"):
        read_sheets(LF2, edited("party.xlsx", b'<c r="C5"', b'<c r="Z50000"'), "party.xlsx")
