import random

import numpy as np
import pytest

pytest.importorskip("pydantic")

from grounding_base.thesis_wording import Language
from qtc_perception.bodies import Body, Shape
from teaching_page.board import PageError
from teaching_page.scene.looks import LABELS, SIZE, look, named_in
from teaching_page.sim.tabletop import (
    FROM_THE_BASE,
    FROM_THE_SIDE,
    HIGHEST,
    MOST_OBJECTS,
    Tabletop,
)
from teaching_page.teach.game import thesis_cards

NAMES = {"the cup": "a", "the cup holder": "b", "the tin": "c", "the far box": "z"}


def row(*ys):
    table = Tabletop([], FROM_THE_BASE, random.Random(0))
    table.places = {name: np.array([0.5, y, SIZE / 2]) for name, y in zip("abc", ys, strict=False)}
    return table


def test_one_fast_move_pushes_a_whole_row():
    table = row(-0.2, -0.1, 0.0)
    table.move("a", (0.5, 0.1, 0))
    assert [at[1] for at in table.places.values()] == pytest.approx([0.1, 0.14, 0.18], abs=0.004)


def test_a_lifted_object_passes_over_and_stacks_and_falls_when_its_base_goes():
    table = row(-0.2, 0.0)
    table.move("a", (0.5, 0.2, 0.1))
    assert table.places["b"].tolist() == [0.5, 0.0, SIZE / 2]
    table.move("a", (0.51, 0.01, 0))
    assert table.landing("a") == pytest.approx([0.5, 0.0, 1.5 * SIZE])
    table.move("b", (0.5, -0.2, 0))
    assert table.places["a"] == pytest.approx([0.51, 0.01, SIZE / 2])


def test_a_drag_stays_within_reach():
    table = row(0.0)
    table.move("a", (1e9, 1e9, 1e9))
    assert table.places["a"] == pytest.approx([*FROM_THE_BASE.high, HIGHEST])


@pytest.mark.parametrize("seed", range(20))
def test_a_full_table_is_laid_out_with_room_between_objects(seed):
    area = (FROM_THE_BASE, FROM_THE_SIDE)[seed % 2]
    places = np.array(
        list(Tabletop(range(MOST_OBJECTS), area, random.Random(seed)).places.values())
    )
    assert len(places) == MOST_OBJECTS
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(MOST_OBJECTS)
    assert gaps.min() > 1.5 * SIZE


def test_objects_push_and_stack_at_their_own_sizes():
    bodies = {"mug": Body(Shape.CUP, (0.08, 0.08, 0.1)), "book": Body(size=(0.15, 0.22, 0.03))}
    table = Tabletop(["mug", "book"], FROM_THE_BASE, random.Random(0), bodies)
    assert abs(table.places["mug"][1] - table.places["book"][1]) > 0.15
    table.places = {"mug": np.array([0.5, -0.3, 0.05]), "book": np.array([0.5, 0, 0.015])}
    table.move("mug", (0.5, -0.1, 0))
    assert table.places["book"] == pytest.approx([0.5, 0.05, 0.015], abs=0.004)
    table.move("mug", (0.5, 0, 0.15))
    assert table.landing("mug")[2] == pytest.approx(0.08)


def test_the_longest_name_is_spotted_first():
    assert named_in("Lift the cup holder, and the tin.", NAMES) == ["b", "c"]


def test_prompts_are_balanced_and_name_their_objects():
    cards = thesis_cards(Language.ENGLISH, 12, None, random.Random(1))
    for word in ("onto", "over", "around", "left"):
        assert sum(word in card.sentence for card in cards) == 3
    assert all(card.sentence.startswith(LABELS[card.roles.trajector]) for card in cards)
    with pytest.raises(PageError, match="two objects with names"):
        thesis_cards(Language.ENGLISH, 4, {"tag": "the mug"}, random.Random(1))


def test_an_object_looks_as_its_name_says():
    seen = look("tag_7", "the yellow cube")
    assert (seen["shape"], seen["colour"]) == ("block", "yellow")
    seen = look("tag_7", "the yellow cube", Body(Shape.CUP, (0.08, 0.08, 0.1)))
    assert (seen["shape"], seen["open"], seen["size"]) == ("round", True, [0.08, 0.08, 0.1])
