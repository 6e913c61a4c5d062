"""A live node must find every loop compiled, for the arrays that it really gets."""

import subprocess
import sys

SCRIPT = """
import sys
from dataclasses import replace
from numba.core import event
from action_hmm.warm_up import warm_up
from coordinator.model import Model
from sim_tutor.game import play
from sim_tutor.table import demonstrate

warm_up()
with event.install_recorder("numba:compiler_lock") as late:
    for preset in ("default", "thesis"):
        for name, lessons in (("flat", [*play(2, 16)]), ("table", [*demonstrate(3, 0, 2)])):
            lessons = [replace(lesson, trajector=None, landmark=None) for lesson in lessons]
            (model := Model(preset + name, preset)).teach(lessons)
            for reader in (model, Model(model.path)):
                reader.describe(lessons, uncut=True)
                reader.describe([lesson.until(0.5) for lesson in lessons], partial=True)
sys.exit(bool(late.buffer))
"""


def test_teaching_and_describing_compile_nothing_after_the_warm_up(tmp_path):
    assert subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path).returncode == 0
