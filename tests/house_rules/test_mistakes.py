import pytest

from rulewright import Invalid, TooBig, load
from rulewright.house_rules.format.checking import MAX_ENTRIES
from tests.house_rules.support import house

RULE = "\n[rules.roll]\ninputs = { bonus = 'number' }\nsteps = [{ roll = '1d6 + bonus' }]"
QUESTION = "[[questions]]\ntitle = 'Q'\nsheets.a.age = 9\nsteps = [{ action = 'sleep', args = { kid = 'a' } }]\n"


def step(text):
    return f"[actions.a]\nsteps = [{{ roll = '1d4', as = 'calm' }}, {{ {text} }}]"


def chain(part, uses_the_next, last):
    return "".join(f"[{part}.n{n}]\n{uses_the_next.format(n + 1)}\n" for n in range(90)) + f"[{part}.n90]\n{last}"


def hook(text, part="after"):
    return f"[[{part}]]\naction = 'fear-check'\nsteps = [{{ say = 'x' }}]\n{text}"


@pytest.mark.parametrize(
    ("text", "place", "said"),
    [
        ("[feilds.luck]", "'feilds'", "Did you mean 'fields'?"),
        ("[fields.luck]\nhihg = 3", "fields.luck", "Did you mean 'high'?"),
        ("[fields.luck]\nstart = 4\nhigh = 3", "fields.luck.start", "from 0 to 3"),
        ("[fields.luck]\nkinds = ['kids']", "fields.luck.kinds", "Did you mean 'kid'?"),
        ("[fields.fear]", "fields.fear", "already has 'fear'"),
        ("[fields.feeling]", "fields.feeling", "already has"),
        ("[fields.__class__]", "fields.__class__", "can't be a name"),
        ("[fields.Fear-Ticks]", "fields.Fear-Ticks", "such as 'fear_ticks'"),
        ("[actions.quiz]\nsteps = [{ say = 'x' }]", "actions.quiz", "give it a hook"),
        ("[actions.a]", "actions.a.steps", "at least one step"),
        ("[actions.a]\ninputs = { n = 'numbr' }\nsteps = [{ say = 'x' }]", "actions.a.inputs.n", "'number'?"),
        ("[after]\naction = 'quiz'", "after", "[[after]]"),
        (step("rol = '1d4'"), "actions.a.steps #2", "Did you mean 'roll'?"),
        (step("roll = '1d4', say = 'x'"), "actions.a.steps #2", "one thing"),
        (step("roll = '1d'"), "actions.a.steps #2.roll", "'d'"),
        (step("roll = '(who.spirt)d6'"), "actions.a.steps #2.roll", "Did you mean 'spirit'?"),
        (step("roll = '(clam)d6'"), "actions.a.steps #2.roll", "Did you mean 'calm'?"),
        (
            step("value = true, as = 'calm', when = 'calm > 1'"),
            "actions.a.steps #2.as",
            "both a number and true or false",
        ),
        (step("roll = '1d6', as = 'story'"), "actions.a.steps #2.as", "means something else"),
        (step("set = 'who.tiks', to = 1"), "actions.a.steps #2.set", "Did you mean 'ticks'?"),
        (step("set = 'ticks', to = 1"), "actions.a.steps #2.set", "Did you mean 'who.ticks'?"),
        (step("set = 'who.feeling', to = 'fine'"), "actions.a.steps #2.set", "or set age, hands"),
        (step("set = 'who.ticks', to = 'who.fear.most'"), "actions.a.steps #2.to", "no field of who.fear"),
        (step("set = 'options.die', to = 8"), "actions.a.steps #2.set", "not a field of a sheet"),
        (step("set = 'who.ticks'"), "actions.a.steps #2.to", "missing"),
        (step("set = 'who.ticks', to = 'clam'"), "actions.a.steps #2.to", "Did you mean 'calm'?"),
        (step("set = 'who.ticks', to = 'calm-1'"), "actions.a.steps #2.to", "spaces around a minus"),
        (step("set = 'who.ticks', to = 'who.name'"), "actions.a.steps #2.to", "must be a whole number"),
        (step("say = 'x', when = 'later > 1'"), "actions.a.steps #2.when", "no name 'later'"),
        (step("say = 'x', when = 'calm'"), "actions.a.steps #2.when", "not true or false"),
        (step("say = 'x', when = 'who.__class__ == 1'"), "actions.a.steps #2.when", "no field"),
        (step("value = 'who.notes', as = 'n'"), "actions.a.steps #2.value", "no field"),
        (step("choose = 'Go?', among = []"), "actions.a.steps #2.among", "must list"),
        (step("play = 'hrut'"), "actions.a.steps #2.play", "Did you mean 'hurt'?"),
        (step("play = 'a'"), "actions.a.steps #2.play", "of the game's own"),
        (step("play = 'hurt', args = { kid = 'who' }"), "actions.a.steps #2.args.boxes", "missing"),
        (step("play = 'sleep', args = { kid = 'woh' }"), "actions.a.steps #2.args.kid", "Did you mean 'who'?"),
        (step("retry = true"), "actions.a.steps #2.retry", "Only an after hook"),
        (hook("").replace("fear-check", "fear-chek"), "after #1.action", "Did you mean 'fear-check'?"),
        (hook("when = 'outcome.result == sucess'"), "after #1.when", "Did you mean 'success'?"),
        (hook("when = 'outcome.reaction == fant'"), "after #1.when", "Did you mean 'faint'?"),
        (hook("when = 'kdi.age < 8'"), "after #1.when", "Did you mean 'kid'?"),
        (hook("when = 'options.tick_limt < 8'"), "after #1.when", "Did you mean 'tick_limit'?"),
        (hook("when = 'kid.age <'"), "after #1.when", "at the end"),
        (hook("when = 'outcome.row == 1'", "before"), "before #1.when", "only an after hook"),
        (hook("args = { negatve = 1 }", "before"), "before #1.args.negatve", "Did you mean 'negative'?"),
        ("[kinds.kid]", "kinds.kid", "already means something else"),
        ("[new_options]\ndie = 8", "new_options.die", "under [options]"),
        ("[new_options]\nx = { default = 9, high = 3 }", "new_options.x.default", "to 3, not 9"),
        ("[fields.x]\ntype = 'flg'", "fields.x", "Did you mean 'flag'?"),
        ("[fields.x]\ntype = 'word'", "fields.x.among", "missing"),
        ("[fields.x]\ntype = 'flag'\nhigh = 3", "fields.x.high", "only for the type number"),
        ("[fields.x]\namong = ['calm']\nstart = 'clam'", "fields.x.start", "Did you mean 'calm'?"),
        ("[fields.hands]\nstart = 0", "fields.hands.start", "from 1 to 20"),
        ("[fields.hands]\nhigh = 3", "fields.hands", "only a new start"),
        ("[values.x]\nis = 'who.tiks'", "values.x.is", "Did you mean 'ticks'?"),
        ("[values.x]\nis = 'who.y'\n[values.y]\nis = 'who.x'", "values.", "from itself"),
        ("[values.penalty]\nis = 1", "values.penalty", "replace = true"),
        ("[values.penlty]\nis = 1\nreplace = true", "values.penlty", "Did you mean 'penalty'?"),
        ("[values.penalty]\nis = 'who.name'\nreplace = true", "values.penalty.is", "whole number"),
        ("[values.beaten]\nis = 1", "values.beaten", "already means something else"),
        ("[tables.t]\nrows = [{ n = 1 }, { n = 'x' }]", "tables.t.rows #2.n", "both a number and a word"),
        ("[tables.t]\nrows = [{ upto = 'x' }]", "tables.t.rows #1.upto", "must be a number"),
        ("[rules.a]\nsteps = [{ call = 'b' }]\n[rules.b]\nsteps = [{ call = 'a' }]", "rules.", "can't call itself"),
        ("[actions.quizz]\nreplace = true\nsteps = [{ say = 'x' }]", "actions.quizz", "Did you mean 'quiz'?"),
        ("[actions.quiz]\nreplace = true\ninputs = { stat = 'flag' }", "actions.quiz.inputs.stat", "already"),
        ("[remove]\nactions = ['slep']", "remove.actions #1", "Did you mean 'sleep'?"),
        ("[remove]\nfields = ['tiks']", "remove.fields #1", "Did you mean 'ticks'?"),
        ("[remove]\nfields = ['age']", "remove.fields #1", "no default"),
        ("[remove]\ninputs = ['sleep.unsaf']", "remove.inputs #1", "Did you mean 'sleep.unsafe'?"),
        ("[remove]\ninputs = ['quiz.stat']", "remove.inputs #1", "no default"),
        ("[demo.sheets.a]\nage = 9\nfeat = 1", "demo.sheets.a.feat", "Did you mean 'feet'?"),
        ("[demo]\nsheets = {}\nscene = [{ action = 'slep' }]", "demo.scene #1", "Did you mean 'sleep'?"),
        (QUESTION + "measure = 'a.tiks'", "questions #1", "Did you mean 'ticks'?"),
        (QUESTION + "mesure = 'a.fear'", "questions #1.mesure", "Did you mean 'measure'?"),
        (step("call = 'rol'") + RULE, "actions.a.steps #2.call", "Did you mean 'roll'?"),
        (step("call = 'roll'") + RULE, "actions.a.steps #2.args.bonus", "missing"),
        (step("call = 'roll', args = { bonsu = 1 }") + RULE, "actions.a.steps #2.args.bonsu", "Did you mean 'bonus'?"),
        (step("say = 'x'") + RULE.replace("+ bonus", "+ (calm)"), "rules.roll.steps #1.roll", "no name 'calm'"),
        (step("look_up = 1, in = 'options.fear_tabel', as = 'x'"), "actions.a.steps #2.in", "'options.fear_table'?"),
        (step("repeat = 2, steps = [{ set = 'who.tiks', to = 1 }]"), "actions.a.steps #2.steps #1.set", "'ticks'?"),
        (step("add = 1, to = 'who.ticks'"), "actions.a.steps #2.to", "not a list"),
        (step("tell = 'Has {who.tiks}.'"), "actions.a.steps #2.tell", "Did you mean 'ticks'?"),
        (step("tell = 'Has {who.notes}.'"), "actions.a.steps #2.tell", "no field"),
        (step("tell = 'Has {calm.'"), "actions.a.steps #2.tell", "no partner"),
        (step("value = 'clam', as = 'x'"), "actions.a.steps #2.value", "Did you mean 'calm'?"),
        (step("value = 'if(true, clam, 1)', as = 'x'"), "actions.a.steps #2.value", "Did you mean 'calm'?"),
        (step("value = 'who[calm]', as = 'x'"), "actions.a.steps #2.value", "one of a few words"),
        (step("value = 'who[notes]', as = 'x'"), "actions.a.steps #2.value", "no field"),
        (step("value = 'lenn(who.positive)', as = 'x'"), "actions.a.steps #2.value", "Did you mean 'len'?"),
        (step("value = 'sum(who.positive)', as = 'x'"), "actions.a.steps #2.value", "not a list of numbers"),
    ],
)
def test_an_error_gives_the_place_the_cause_and_the_nearest_name(text, place, said):
    with pytest.raises(Invalid) as error:
        house(text)
    assert str(error.value).startswith(place)
    assert said in str(error.value)


def test_a_hook_is_numbered_as_in_its_own_file(tmp_path):
    (tmp_path / "a.toml").write_text(f"extends = 'lf2'\n{hook('')}", encoding="utf-8")
    (tmp_path / "b.toml").write_text("extends = 'a.toml'\n" + hook("when = 'kid.aeg > 1'"), encoding="utf-8")
    with pytest.raises(Invalid, match=r"b\.toml: after #1\.when"):
        load(tmp_path / "b.toml")


@pytest.mark.parametrize(
    "text",
    [
        "[actions.a]\nsteps = [" + "{ say = 'x' }," * (MAX_ENTRIES + 1) + "]",
        hook("") * (MAX_ENTRIES + 1),
        "".join(f"[fields.f{number}]\n" for number in range(MAX_ENTRIES + 1)),
        hook(f"when = '{'kid.age > 1 or ' * 130}true'\n") * 60,
        hook(f"when = '{'(' * 60}'"),
        step(f"roll = '{'(' * 900}'"),
        step("repeat = 1001, steps = [{ say = 'x' }]"),
        step("repeat = 1000, steps = [{ repeat = 1000, steps = [{ say = 'x' }] }]"),
        step("repeat = 1, steps = [{ " * 40 + "say = 'x'" + " }]" * 40),
        chain("rules", "steps = [{{ call = 'n{0}' }}, {{ call = 'n{0}' }}]", "steps = [{ say = 'x' }]"),
        chain("rules", "steps = [{{ call = 'n{0}' }}]", "steps = [{ say = 'x' }]"),
        chain("values", "is = 'who.n{0} + who.n{0}'", "is = 1"),
        chain("values", "is = 'who.n{0} + 1'", "is = 1"),
    ],
    ids=lambda text: text[:24],
)
def test_limits(text):
    with pytest.raises(TooBig):
        house(text)


@pytest.mark.parametrize("more", [{"options": {"die": 8}}, {"after": [{"action": "sleep", "steps": [{"say": "x"}]}]}])
def test_a_file_that_forgets_extends_is_told_so(more):
    with pytest.raises(Invalid, match="With no extends"):
        load({"fields": {"luck": {}}, **more})


def test_a_table_never_opens_a_file():
    with pytest.raises(Invalid, match="no ruleset"):
        load({"extends": "examples/luck.toml"})
