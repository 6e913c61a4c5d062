"""What a user meets before the first command runs, and what makes the tests worth trusting."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
# Each is in rosdep/python.yaml of ros/rosdistro. Look a new one up there before adding it.
ROSDEP_KEYS = {
    f"python3-{name}"
    for name in "defusedxml matplotlib numpy pil psutil pytest rich scipy transforms3d yaml".split()  # noqa: SIM905
}


def allows(python, name, version):
    """Whether an install beside ROS would leave this version in place."""
    needs = map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["ros"])
    return all(
        version in need.specifier
        for need in needs
        if need.name == name
        and (not need.marker or need.marker.evaluate({"python_version": python}))
    )


def make(*arguments, **environment):
    outer = {"PATH": os.environ["PATH"], **environment}
    line = "make", "--no-print-directory", *arguments
    return subprocess.run(line, cwd=ROOT, env=outer, capture_output=True, text=True)


def test_rosdep_knows_every_system_dependency():
    keys = {
        element.text
        for manifest in ROOT.glob("src/*/package.xml")
        for element in ElementTree.parse(manifest).getroot()
        if element.tag.endswith("depend")
    }
    assert {key for key in keys if "-" in key} <= ROSDEP_KEYS


def test_the_coverage_of_ubuntu_24_04_is_replaced():
    assert not allows("3.12", "coverage", "7.4.4")


def test_numpy_1_is_forced_on_jazzy_and_never_on_lyrical(tmp_path):
    assert allows("3.12", "numpy", "1.26.4")
    assert not allows("3.12", "numpy", "2.3.5")
    assert allows("3.14", "numpy", "2.3.5")
    planned = make("--dry-run", "setup", f"VENV={tmp_path}", ROS_DISTRO="lyrical").stdout
    assert ".[ros]" in planned
    assert "numpy<" not in planned + (ROOT / "docker" / "Dockerfile").read_text()


def test_a_missing_interpreter_is_named_with_how_to_get_it(tmp_path):
    ended = make("demo", "PYTHON=python3.99", f"VENV={tmp_path}/venv")
    assert ended.returncode
    assert "uv python install 3.99" in ended.stderr.splitlines()[0]
    assert not list(tmp_path.iterdir())


def test_the_demo_installs_no_more_than_it_needs(tmp_path):
    planned = make("--dry-run", "demo", f"VENV={tmp_path}").stdout
    assert f"python{(ROOT / '.python-version').read_text().strip()} -m venv" in planned
    assert ".[demo]" in planned
    assert ".[dev]" not in planned


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("pytest.importorskip('no_such_rclpy')", "CI may skip nothing"),
        ("def test_it(): pytest.skip('no browser')", "CI may skip nothing"),
        ("def test_it(): import ours.old", "DeprecationWarning"),
    ],
)
def test_a_skip_or_our_own_deprecation_fails_in_ci(tmp_path, code, complaint):
    shutil.copy(ROOT / "src" / "conftest.py", tmp_path)
    (tmp_path / "ours" / "ours").mkdir(parents=True)
    (tmp_path / "ours/ours/old.py").write_text(
        "import warnings; warnings.warn('old', DeprecationWarning)"
    )
    (tmp_path / "test_it.py").write_text(f"import pytest\n{code}\n")
    environment = os.environ | {"CI": "true", "PYTHONPATH": str(tmp_path / "ours")}
    line = sys.executable, "-m", "pytest", "--import-mode=importlib"
    ended = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ended.returncode in (1, 2)
    assert complaint in ended.stdout
