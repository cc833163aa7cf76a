"""`outlook` in the terminal."""


def test_the_outlook_draws_its_chart_and_takes_dials(cli):
    cli("new alder.rulewright --rules lf2")
    assert "no kids yet" in cli("outlook")
    cli("create maya --name Maya --age 9 --spirit 3")
    lines = cli("outlook checks=1 hurts=0").splitlines()
    assert lines[lines.index("Gains any Fear") + 1].split()[::2] == ["Maya", "8%"]
    assert "Dials: checks=1 hurts=0 boxes=2 sleeps=1 difficulty=0" in lines
    assert "Write DIAL=VALUE" in cli.fails("outlook checks")
    assert "from 1 to 60" in cli.fails("outlook checks=-3")
