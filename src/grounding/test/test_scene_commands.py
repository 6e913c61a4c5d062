"""Each command that writes a recording writes what it knows of the scene."""

from dataclasses import replace

import pytest

import grounding
from grounding import Body, Episode, Shape, Track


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
