from pathlib import Path

import pytest

MAYA = "--sheet 'maya age=9 feet=3 spirit=3'"


def words(text):
    return " ".join(text.split())


def test_dice(cli):
    assert "18 1.62% 1 in 62 1.62% 100%" in words(cli("odds 4d6kh3"))
    assert "Chance that 1d20 + 5 >= 15: 55.00%, or 11 in 20." in cli("odds 1d20 + 5 '>=' 15")
    assert cli.json("odds -1d4")["mean"] == "-5/2"
    assert "Mean 7 13/2 -1/2" in words(cli("compare 2d6 d12 --fractions"))


def test_a_campaigns_sheets_are_asked_about_and_left_alone(cli):
    cli("new kids.rulewright --rules lf2")
    cli("add Maya age=9 feet=3 spirit=3 'positive=Fleet of Foot'")
    cli("add Sam age=9 spirit=3")
    log = cli.json("log")
    assert cli.json("odds quiz ma fe -q fleet")["distribution"] == [["failure", "1/4"], ["success", "3/4"]]
    assert cli.json("odds fear-check --all --measure 'sum(*.fear)'")["mean"] == "1/6"
    assert cli.json("odds fear-check maya --sheet 'maya ticks=5' --measure maya.fear")["mean"] == "1/2"
    assert "success 50.00% 66.67% +16.67 pts" in words(cli("compare quiz_target=6 quiz maya feet"))
    assert "2 33.33% 16.67% −16.67 pts" in words(cli("compare lf1 quiz maya feet --vary maya.feet=2,3"))
    assert cli.json("log") == log


def test_steps_with_a_condition(cli):
    steps = "fear-check maya then hurt maya 1 --when 'outcome.result == failure'"
    assert cli.json(f"odds --rules lf2 {MAYA} {steps} --measure maya.damage")["mean"] == "1/2"
    assert "on average: 3." in cli(f"odds --rules lf2 {MAYA} hurt maya 1 --times 2 --until 'maya.damage >= 5'")


def test_a_sheet_may_hold_a_table(cli):
    mob = "--sheet 'mob kind=mob members=[{count = 5, primal = 1}]'"
    assert cli.json(f"odds --rules acid-age {mob} react mob --hazard trample --measure outcome.damage")["mean"] == "16"


def test_compare_says_what_a_side_lacks(cli):
    text = cli(f"compare lf1 lf2 {MAYA} quiz maya feet --difficulty -1")
    assert "success 33.33% 66.67% +33.33 pts" in words(text)
    assert "lf1: These rules have no input difficulty of quiz." in text


def test_a_compared_sweep_drops_what_a_side_lacks(cli):
    question = f"compare lf1 lf2 {MAYA} quiz maya feet"
    text = words(cli(f"{question} --difficulty -1 --option quiz_target=8 --vary maya.feet=2,3"))
    assert "2 16.67% 33.33% +16.67 pts 3 33.33% 50.00% +16.67 pts" in text
    assert "lf1: These rules have no input difficulty of quiz, no option quiz_target." in text
    text = words(cli(f"{question} --vary difficulty=0,1 --vary maya.feet=2,3"))
    assert "0 16.67% → 33.33% 33.33% → 50.00% 1 16.67% → 16.67% 33.33% → 33.33%" in text
    assert "lf1: These rules have no difficulty to vary." in text
    assert "0 33.33% 50.00% +16.67 pts 1 33.33% 33.33% same" in words(cli(f"{question} --vary difficulty=0,1"))
    assert "mean 'feet'" in cli.fails(f"{question} --vary maya.fete=1,2")


@pytest.mark.parametrize("more", ["", "--sheet 'sam age=8'", "--vary maya.feet=3,3"])
def test_a_named_side_has_none_of_the_campaigns_options(kids, more):
    kids("options quiz_target=8")
    assert "33.33% 50.00% +16.67 pts" in words(kids(f"compare lf2 quiz maya feet {more}"))


def test_a_supposed_option_goes_on_top_of_the_campaigns(kids):
    kids("options quiz_target=8")
    assert kids.json("odds quiz maya feet --option quiz_target+=1")["distribution"][1] == ["success", "1/6"]
    assert "success 16.67% 16.67%" in words(kids("compare cost_margin=1 quiz maya feet --option quiz_target=9"))


def test_supposing_keeps_the_encounter_and_saved_hazards(fight):
    fight("save-hazard rockfall primal 30 --increment 1")
    acting = next(turn["id"] for turn in fight.json("show")["order"]["turns"] if turn["current"])
    bleeding = f"next --sheet '{acting} wounds=2' --measure {acting}.damage"
    assert fight.json(f"odds {bleeding}")["mean"] == "2"
    assert fight.json(f"odds {bleeding} --vary reach=1,2")["cells"][1]["mean"] == "2"
    falling = "react ilse --hazard rockfall --measure outcome.damage"
    assert fight.json(f"odds {falling} --option success_on=6")["mean"] == "59/2"
    sides = fight.json(f"compare success_on=6 {falling} --sheet 'ilse primal=2'")["sides"]
    assert [side["mean"] for side in sides] == ["146/5", "29"]
    assert "29.60 29.50" in words(fight(f"compare success_on=6 {falling} --vary ilse.primal=1,2"))


def test_another_games_question_leaves_the_campaign_out(fight):
    assert "demo's sheets" in fight("odds --rules lf2 quiz maya feet")
    assert "demo's sheets" in fight("compare lf1 lf2 quiz maya feet")


def test_names_in_conditions_match_loosely(kids):
    steps = "hurt maya 1 then hurt sam 2 --when 'MA.dam > 1' --until 'Sam.Damage >= 3.5'"
    assert kids.json(f"odds {steps} --measure Maya.DAM")["mean"] == "3"
    assert kids.json("odds create ma --age 7 --measure ma.age")["mean"] == "7"


def test_an_answer_says_what_it_is_not(kids):
    assert "last step alone" in kids("odds fear-check --all")
    assert "no field ticks." in kids("compare lf1 quiz maya feet")
    kids("set maya innocence=0")
    assert "Innocence" in kids.fails("odds belief maya")


def test_a_chart_is_titled_with_the_question(kids):
    kids("odds fear-check maya --repeat 3 --measure maya.fear --chart fear.svg")
    assert b">fear-check maya, 3 rounds<" in Path("fear.svg").read_bytes()


def test_a_sweep_of_two_things(cli):
    text = cli(f"odds --rules lf2 {MAYA} belief maya --vary maya.spirit=1..3 --vary maya.age=6..9:3")
    assert "maya.spirit 6 9 1 33.33% 0% 2 50.00% 0% 3 66.67% 16.67%" in words(text)


def test_a_saved_scenario_gives_the_same_answer_from_another_folder(cli):
    Path("house.toml").write_text('extends = "lf2"\n[options]\ntick_limit = 2\n', encoding="utf-8")
    Path("saved").mkdir()
    question = f"compare lf2 house.toml {MAYA} fear-check maya --repeat 3 --measure maya.fear"
    cli(f"{question} --save saved/night.toml")
    assert cli.json("odds saved/night.toml") == cli.json(question)
    assert cli.json("odds saved/night.toml --repeat 1")["sides"][0]["mean"] == "1/12"


def test_files(cli):
    cli("odds d4 --csv d4.csv --chart d4.svg")
    assert (
        Path("d4.csv").read_bytes().startswith(b"\xef\xbb\xbftotal,chance,numerator,denominator,mean\n1,0.25,1,4,2.5\n")
    )
    assert b"25%" in Path("d4.svg").read_bytes()
    assert "already exists" in cli.fails("odds d6 --csv new.csv --chart d4.svg")
    assert not Path("new.csv").exists()


def test_too_big_falls_back_unless_a_method_is_named(cli, monkeypatch):
    monkeypatch.setattr("rulewright.cli.render.progress.PATIENCE", 0)
    ran = cli.run("odds 20000d6")
    assert "Ctrl-C stops" in ran.err
    assert "it is an estimate" in ran.err
    assert "floating point: each chance is within 1.0e-09" in ran.out
    assert "float" in cli.fails("odds 20000d6 --method exact")


def test_ctrl_c_stops_the_work(cli, monkeypatch):
    def interrupt(words, **_):
        assert "Ctrl-C stops" in words
        raise KeyboardInterrupt

    monkeypatch.setattr("rulewright.cli.render.progress.PATIENCE", 0)
    monkeypatch.setattr("rulewright.cli.render.progress.say", interrupt)
    ran = cli.run("odds 2000d6")
    assert (ran.status, ran.out) == (130, "")


def test_diff(cli):
    text = words(cli("diff lf1 lf2"))
    assert "Before: Roll a die under a stat. Now: Roll a die and add a stat, to reach 7." in text
    assert "Passing a Quiz with a stat of 3 33.33% 50.00% +16.67 pts" in text
    assert "the same rules and options" in cli("diff lf2 lf2")
    Path("dive.toml").write_text("[new_options]\nair_limit = 6\n[fields.air]", encoding="utf-8")
    cli("diff dive.toml 'dive.toml air_limit=4' -o page.md")
    assert "| Air limit. | 6 | 4 |" in Path("page.md").read_text(encoding="utf-8")


def test_diff_of_a_variant(cli):
    variant = Path(__file__).parents[3] / "examples" / "lucky_six.py"
    text = words(cli(["--load", str(variant), "diff", "lf2", "lucky-six"]))
    assert "passing on a kept 6 removes one" in text
    assert "Fear after 20 checks at Spirit 3" in text.partition("What stays the same")[0]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("odds", "4d6kh3"),
        ("odds quiz maya feet", "--rules"),
        ("odds 2d6 --vary x=1..2", "dice notation"),
        ("odds 2d6 --repeat 3", "dice notation"),
        ("odds 2d6 --chart a.gif", ".svg or .png"),
        ("odds missing.toml", "Can't read missing.toml"),
        (f"odds --rules lf2 {MAYA} quiz maya feet --dificulty 1", "--difficulty"),
        (f"odds --rules lf2 {MAYA} remove maya", "measure is missing"),
        (f"odds --rules lf2 {MAYA} quiz maya feet --vary difficulty", "NAME=1..6"),
        ("odds --rules lf2 --sheet age=9 quiz maya feet", "needs a name"),
        ("compare lf1 lf2", "diff"),
        ("compare lf2 acid-age quiz maya feet", "one game"),
        ("odds --rules lf2 quiz maya feet --vary maya.feet=6..1", "as in 1..6"),
        ("compare 2d6", "two or more"),
        ("diff lf2 acid-age", "different games"),
        ("diff lf1 lf2 -o page.pdf", "--format"),
    ],
)
def test_mistakes_name_the_fix(cli, line, advice):
    assert advice in cli.fails(line)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('steps = [{}]\nover = [{vary = "die", values = [6]}]', "action"),
        ('steps = [{action = "sleep", args = {kid = "maya"}}]\nover = [{values = [6]}]', "vary"),
        ('steps = [{action = "sleep", args = {kid = "maya"}}]\nover = 3', "over"),
    ],
)
def test_a_scenario_with_a_part_missing(cli, text, advice):
    Path("night.toml").write_text(f'measure = "maya.fear"\n{text}', encoding="utf-8")
    assert advice in cli.fails("compare lf1 lf2 night.toml")


def test_a_sure_measure_is_still_told(kids):
    until = "odds fear-check maya --until 'maya.fear >= 2'"
    assert "Chance that maya.fear == 2: 100%" in kids(f"{until} --measure 'maya.fear == 2'")
    assert "Chance" not in kids(until)


def test_an_estimate_says_so_wherever_it_goes(kids):
    question = "odds fear-check maya --repeat 6 --measure maya.fear --trials 500"
    text = kids(f"{question} --csv fear.csv --chart fear.svg")
    at_most = [line.replace("█", "").split()[-1] for line in text.splitlines() if line[:1].isdigit()]
    assert at_most[-1] == "≈100%" and not any(">" in each for each in at_most)
    assert "±" in text and "500 simulated runs" in text
    assert Path("fear.csv").read_text(encoding="utf-8").split()[0].endswith(",method,chance_error")
    assert b"estimated" in Path("fear.svg").read_bytes()
    swept = kids(f"{question} --vary maya.spirit=1..6")
    assert (swept.count("±"), swept.count("simulated runs")) == (6, 1)
    unsure = kids("odds fear-check maya --measure rounds*rounds --until maya.fear>0 --method float")
    assert "No error can be given for the mean:" in unsure


def test_seek(kids):
    quiz = "odds quiz maya feet --measure 'outcome.result == success' --vary maya.feet=1..4"
    assert "maya.feet = 3 comes nearest to 55.00%, with 50.00%.\n" in kids(f"{quiz} --seek 55%")
    assert "No value in this range reaches it" in words(kids(f"{quiz} --seek 9/10"))
    assert kids.json("odds fear-check maya --repeat 6 --measure maya.fear --vary repeat=1..9 --seek 0")["nearest"][
        "at"
    ] == [1]
    assert "--vary" in kids.fails("odds quiz maya feet --seek 1")


def test_a_snapshot_holds_the_encounter_and_saved_hazards(fight):
    fight("save-hazard rockfall primal 30 --increment 1")
    fight("write-notes ilse 'A private matter'")
    question = "odds react ilse --hazard rockfall then next --measure ilse.damage"
    fight(f"{question} --save now.toml --snapshot")
    asked = fight.json(question)
    assert asked["skipped"] == []
    fight("end-encounter")
    fight("save-hazard rockfall primal 1")
    assert fight.json("odds now.toml") == asked != fight.json(question)
    assert "private" not in Path("now.toml").read_text(encoding="utf-8")


def test_a_saved_scenario_keeps_the_campaigns_own_mechanics(cli):
    rules = Path(__file__).parents[3] / "examples" / "lf2.toml"
    cli(f"new kids.rulewright --rules '{rules.as_posix()}'")
    question = "odds fear-check maya --sheet 'maya age=9' --repeat 3 --measure maya.ticks"
    cli(f"{question} --save ticks.toml")
    assert cli.json("odds ticks.toml") == cli.json(question)


def test_dice_as_an_input(kids):
    assert kids.json("odds hurt maya 1d6 --measure maya.damage")["mean"] == "7/2"


def test_a_mistyped_roll_gets_an_error_about_notation(cli):
    for roll in ("max(1d8!,1d6!", "mx(1d8!,1d6!)"):
        assert "campaign" not in cli.fails(f"odds '{roll}'")


def test_a_comment_is_set_apart_from_its_roll(cli):
    assert "Chance that 1d20 >= 11 (comment: to hit): 50.00%" in cli("odds '1d20 >= 11 # to hit'")
    assert "total 2d6 (comment: sword) 1d12" in words(cli("compare '2d6 sword' 1d12"))


def test_a_scenario_is_read_however_it_was_saved(cli):
    Path("roll.toml").write_bytes('title = "Zoë"\rnotation\xa0= "2d6"\r'.encode("utf-16"))
    assert cli("odds roll.toml").startswith("Zoë")
