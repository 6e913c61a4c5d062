"""What holds for every test: deprecations in our code are errors, and CI skips nothing."""

import os
import shutil
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent
MODULES = [
    ".".join(file.relative_to(SOURCE).with_suffix("").parts[1:])
    for package in SOURCE.iterdir()
    for file in (package / package.name).rglob("*.py")
]


def pytest_configure(config):
    packages = "|".join(sorted({module.partition(".")[0] for module in MODULES}))
    for kind in ("DeprecationWarning", "PendingDeprecationWarning", "FutureWarning"):
        config.addinivalue_line("filterwarnings", rf"error::{kind}:({packages}|src)(\.|$)")
    # For the nodes that tests start. This variable takes no patterns.
    os.environ["PYTHONWARNINGS"] = ",".join(f"error::DeprecationWarning:{m}" for m in MODULES)


def pytest_runtest_setup(item):
    if item.get_closest_marker("ros2_command") and not shutil.which("ros2"):
        pytest.skip("ros2 is not on the PATH")


def unskipped(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI may skip nothing. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return unskipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # The real recordings are no part of the repository.
    return report if "real_data" in item.fixturenames else unskipped(report)
