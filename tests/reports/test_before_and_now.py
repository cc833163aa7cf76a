from scripts.before_and_now import PAGE, build, stamp


def test_the_page_and_its_charts_are_current():
    text, charts = build()
    assert PAGE.read_text(encoding="utf-8") == text, "Run: python scripts/before_and_now.py"
    assert charts
    assert [file for file, chart in charts.items() if stamp(chart) not in file.read_bytes()] == []
