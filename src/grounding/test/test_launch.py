import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")

from ament_index_python import get_package_share_directory
from rcl_interfaces.srv import DescribeParameters, ListParameters

LAUNCH = Path(get_package_share_directory("grounding"), "launch")
FILES = sorted(file.name for file in LAUNCH.glob("*.launch.xml"))
needs_ros2 = pytest.mark.ros2_command


def nodes(file):
    root = ElementTree.parse(LAUNCH / file).getroot()
    own = [node for node in root.iter("node") if node.get("pkg") != "rviz2"]
    return own + [n for i in root.iter("include") for n in nodes(Path(i.get("file")).name)]


@pytest.mark.parametrize("file", FILES)
def test_arguments_are_documented(file):
    assert all(arg.get("description") for arg in ElementTree.parse(LAUNCH / file).findall("arg"))


def test_every_executable_takes_the_parameters_that_it_is_given(graph):
    shared = yaml.safe_load("".join((LAUNCH / f).read_text() for f in ("params.yaml", "talk.yaml")))
    given = {}
    for node in (node for file in FILES for node in nodes(file)):
        names = given.setdefault((node.get("pkg"), node.get("exec")), {"use_sim_time"})
        for param in node.iter("param"):
            names |= (
                {param.get("name")}
                if param.get("name")
                else set(shared[f"/**/{node.get('exec')}"]["ros__parameters"])
            )
    assert {name.removeprefix("/**/") for name in shared} <= {name for _, name in given}
    for (package, name), names in given.items():
        process = graph.start(package, name)
        declared = graph.until(
            lambda n=name: graph.call(ListParameters, f"{n}/list_parameters", 3)
        ).result.names
        assert names <= set(declared), name
        own = sorted(set(declared) - {"use_sim_time", "start_type_description_service"})
        described = graph.call(DescribeParameters, f"{name}/describe_parameters", names=own)
        assert all(parameter.description for parameter in described.descriptors)
        process.terminate()
        assert process.wait(20) == 0, graph.log(name)


@pytest.mark.parametrize(
    "line",
    [
        [sys.executable, "-m", "grounding.demo"],
        pytest.param(["ros2", "launch", "grounding", "demo.launch.xml"], marks=needs_ros2),
    ],
)
def test_the_demo_describes_new_performances(graph, line):
    assert graph.command("demo", *line).wait(400) == 0, graph.log("demo")
    assert graph.log("demo").count("(right)") == 8, graph.log("demo")
    assert "ros2" in line or "Robot: Done: pour the glass" in graph.log("demo")
    assert "Traceback" not in graph.log("demo")


@needs_ros2
def test_talk_goes_from_teaching_to_a_performed_command(graph):
    line = "ros2", "launch", "grounding", "talk.launch.xml", "window:=false", "stay:=false"
    assert graph.command("talk", *line, "speech:=false").wait(400) == 0, graph.log("talk")
    assert "Robot: Done: pour the glass into the bowl" in graph.log("talk")
    assert "Traceback" not in graph.log("talk")


@needs_ros2
@pytest.mark.parametrize("file", ["record.launch.xml", "teach.launch.xml", "arm.launch.xml"])
def test_a_launch_file_starts_its_nodes(graph, file):
    graph.command("launch", "ros2", "launch", "grounding", file, "robot:=fr3", "speech:=true")
    expected = {node.get("exec") for node in nodes(file)}
    graph.until(lambda: expected <= set(graph.node.get_node_names()))
    assert "died" not in graph.log("launch")
