"""Each command that writes a recording writes what it knows of the scene."""

from dataclasses import replace

import pytest

import grounding
from grounding import Body, Episode, Shape, Track
from sim_tutor import kitchen
from sim_tutor.kitchen_things import HANDS, IDS, NAMES


def test_the_kitchen_keeps_its_bodies_through_convert(run):
    run("tutor", "--kitchen", "--hands", 2, "--performers", 1, "--out", "kitchen.csv.gz")
    run("convert", "kitchen.csv.gz", "kitchen.csv")
    shown, converted = grounding.read("kitchen.csv.gz"), grounding.read("kitchen.csv")
    assert [e.bodies for e in shown] == [e.bodies for e in converted]
    assert {body.shape for e in converted for body in e.bodies.values()} == set(Shape)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--kitchen", "--table"], "either --table or --kitchen"),
        (["--hands", 2], "add --kitchen"),
        (["--kitchen", "--language", "de"], "only English in the kitchen"),
    ],
)
def test_the_tutor_refuses_options_that_do_not_go_together(run, options, complaint):
    assert complaint in run("tutor", *options, "--out", "a.csv", fails=True)


def test_navigate_keeps_the_scenes_orientations_and_bodies(run):
    bodies = {"house": Body(size=(5, 6, 7))}
    house = Track([3.0], [[50, 20, 0]], [[0.6, 0, 0, 0.8]])
    grounding.write([Episode("a", {"house": house}, "go to the house", bodies=bodies)], "a.csv")
    run("navigate", "a.csv", "--out", "run.csv.gz")
    [done] = grounding.read("run.csv.gz")
    assert done.bodies == bodies
    assert done.tracks["house"].orientations.tolist() == [[0.6, 0, 0, 0.8]]


def test_perform_writes_the_bodies_that_it_simulated(run):
    pytest.importorskip("pybullet")
    run("tutor", "--table", "--performers", 2, "--out", "lessons.csv")
    lessons = grounding.read("lessons.csv")
    grounding.Model("verbs.model").teach(lessons)
    moved = lessons[0].trajector
    scene = replace(lessons[0], bodies={moved: Body(labels=("41",))})
    grounding.write([scene], "scene.csv")
    run("perform", "--scenes", "scene.csv", "--model", "verbs.model", "--out", "run.csv.gz")
    [done] = grounding.read("run.csv.gz")
    assert done.bodies[moved] == Body(size=(0.04, 0.04, 0.04), labels=("41",))
    assert done.tracks[moved].orientations is not None


def test_plan_and_perform_give_the_same_end_from_the_command_line_and_python(run):
    pytest.importorskip("pybullet")
    model = grounding.Model("verbs.model")
    for thing, words in NAMES.items():
        model.name(thing, words)
    model.teach(kitchen.demonstrate(3, verbs=["put_in", "lift"]))
    egg, bowl, hand = IDS["egg"], IDS["bowl"], HANDS[0]
    places = {egg: (0.4, -0.25, 0.02), bowl: (0.5, 0.1, 0.03), hand: (0.9, 0, 0.1)}
    sizes = {egg: ("box", (0.03, 0.05, 0.04)), bowl: ("cup", (0.26, 0.26, 0.06))}
    scenes = [
        grounding.Episode(
            name,
            {thing: grounding.Track([0], [place]) for thing, place in places.items()},
            sentence,
            bodies={thing: grounding.Body(*body) for thing, body in sizes.items()},
        )
        for name, sentence in (("in", "put the egg in the bowl"), ("odd", "boil the egg"))
    ]
    grounding.write(scenes, "scenes.csv")
    given = "--scenes", "scenes.csv", "--model", "verbs.model", "--json"

    sure, unsure = run("plan", *given, "--out", "plan.csv")
    step = {"action": "put X in Y", "trajector": egg, "landmark": bowl, "second_landmark": None}
    assert sure | {"probability": 1} == {
        "episode": "in",
        "sure": True,
        "probability": 1,
        "question": None,
        "steps": [step],
    }
    assert (unsure["sure"], unsure["question"]) == (False, "I do not know the word 'boil'.")
    planned, refused = grounding.read("plan.csv")
    assert [len(planned.tracks[name].times) for name in (bowl, hand)] == [1, 1]
    assert {len(track.times) for track in refused.tracks.values()} == {1}

    done, undone = run("perform", *given, "--out", "run.csv")
    assert (done["achieved"], undone["achieved"], undone["moved"]) == (True, False, False)
    runs = [planned, grounding.read("run.csv")[0]]
    runs += [method(scenes)[0].tracks for method in (model.plan, model.perform)]
    for one in runs:
        assert one.tracks[egg].positions[-1] == pytest.approx([0.5, 0.1, 0.026], abs=0.005)
