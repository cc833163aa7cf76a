"""The workloads of `odds.py` for the Storm model checker, from the models in prism/.

Storm is timed from reading a model to its answer, with the sparse engine and its default solvers: exact for fractions,
and sound for floats, since Rulewright's floats come with a bound on their error too. Its other exact solvers were no
faster here. Its unsound ones save a fifth of the time at best, and are off by up to 1e-5.
"""

import json
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import stormpy

MODELS = Path(__file__).with_name("prism")

sys.set_int_max_str_digits(0)


def build(name, constants, questions, exact):
    program = stormpy.parse_prism_program(MODELS / f"{name}.prism")
    program, _ = stormpy.instantiate_constants(program, constants)
    properties = stormpy.parse_properties(";".join(questions), program)
    return stormpy.build_model[stormpy.Rational if exact else float](program, properties), properties


def check(name, constants, questions, exact):
    model, properties = build(name, constants, questions, exact)
    results = (stormpy.model_checking(model, each, only_initial_states=True) for each in properties)
    values = [result.get_value(model.initial_states[0]) for result in results]
    return [Fraction(str(value)) for value in values] if exact else values


def duel(health, exact):
    return check("duel", {"health": health}, ["P=? [F b=0]"], exact)[0]


def two_targets(health, exact):
    return check("two_targets", {"health": health}, ["Pmax=? [F brute=0 & runt=0]"], exact)[0]


def stats(kid):
    return {stat: kid[stat] for stat in ("spirit", "feet", "muscle")}


def evening(kids):
    """Each kid has a model of her own, and their Fears are added here. One model of all four would not fit."""
    totals = {0: Fraction(1)}
    for kid in kids.values():
        chances = check("evening", stats(kid), [f"P=? [F rounds=24 & fear={fear}]" for fear in range(11)], exact=True)
        added = defaultdict(Fraction)
        for total, before in totals.items():
            for fear, chance in enumerate(chances):
                added[total + fear] += before * chance
        totals = added
    return dict(totals)


def simulated_evening(kids, runs):
    """The simulator's own class is used, since its Python wrapper is several times slower."""
    total = 0
    for seed, kid in enumerate(kids.values()):
        model, _ = build("evening", stats(kid), ['R{"fear"}=? [I=48]'], exact=False)
        fears = model.reward_models["fear"].state_rewards
        simulator = stormpy.developer.DiscreteTimeSparseModelSimulator(model)
        simulator.set_seed(seed)
        step = simulator.random_step
        for _ in range(runs):
            simulator.reset_to_initial()
            for _ in range(48):
                step()
            total += fears[simulator.get_current_state()]
    return total / runs


def simulated_ambush(runs):
    """This simulator works from the program, with no model built."""
    program = stormpy.parse_prism_program(MODELS / "ambush.prism").substitute_formulas().substitute_constants()
    make = stormpy.developer.DiscreteTimePrismProgramSimulator[float]
    # `reset_to_initial` takes 20 ms, so a second simulator stays at the start and lends its state.
    simulator, at_start = make(program, stormpy.BuilderOptions()), make(program, stormpy.BuilderOptions())
    simulator.set_seed(1)
    won = 0
    for _ in range(runs):
        simulator.reset_to_state(at_start.get_current_state())
        while not simulator.is_sink_state():
            simulator.step(0)
        won += json.loads(str(simulator.get_state_as_json()))["foes"] == 0
    return won / runs
