"""Commands that talk to a running graph."""

from typer import Context, Typer

from grounding.keyboard_modes import COMMANDING, DRIVING, RECORDING, Mode
from grounding_base.extras import needing_ros

app = Typer()
PASS_ROS_ARGUMENTS = {"allow_extra_args": True, "ignore_unknown_options": True}


@app.command(context_settings=PASS_ROS_ARGUMENTS)
def record(context: Context) -> None:
    """Start, stop and label takes by keyboard. Needs teach.launch.xml."""
    _keyboard(context, RECORDING)


@app.command(context_settings=PASS_ROS_ARGUMENTS)
def talk(context: Context) -> None:
    """Type commands for the arm. Needs talk.launch.xml or arm.launch.xml."""
    _keyboard(context, COMMANDING)


@app.command(context_settings=PASS_ROS_ARGUMENTS)
def drive(context: Context) -> None:
    """Type commands for the base. Needs navigate.launch.xml."""
    _keyboard(context, DRIVING)


def _keyboard(context: Context, mode: Mode) -> None:
    with needing_ros():
        from grounding.keyboard_node import KeyboardNode
        from grounding_base.node import run
    run(lambda: KeyboardNode(mode), arguments=context.args)
