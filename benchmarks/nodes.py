"""Installed nodes as processes, in a ROS domain of this run's own."""

import os
import subprocess
from pathlib import Path

import psutil
from ament_index_python import get_package_prefix

os.environ.setdefault("BENCHMARK_DOMAIN", str(1 + os.getpid() % 100))  # children keep it
os.environ["ROS_DOMAIN_ID"] = os.environ["BENCHMARK_DOMAIN"]


def start(package: str, executable: str, **parameters: object) -> psutil.Popen:
    path = Path(get_package_prefix(package), "lib", package, executable)
    settings = [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
    line = [path, "--ros-args", *settings, "--log-level", "error"]
    return psutil.Popen(line, stdin=subprocess.DEVNULL)


def stop(processes: list[psutil.Popen]) -> None:
    for process in processes:
        if process.poll() is None:
            process.terminate()
    psutil.wait_procs(processes)
