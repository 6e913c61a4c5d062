"""What the keys do in `grounding record`, `talk` and `drive`."""

from typing import NamedTuple


class Mode(NamedTuple):
    keys: dict[str, str]  # each with its service
    topic: str  # for any other line
    shown: dict[str, str]  # topics, each with what is printed before its text
    launch: str
    help: str


RECORDING = Mode(
    {"": "recorder/toggle", "c": "recorder/cancel", "u": "recorder/undo"},
    "sentence",
    {"recorder/status": "", "description_text": "I saw: ", "answer": ""},
    "teach.launch.xml",
    """a sentence     say what you just did, or what the take shows
Enter          start or stop a take; until the first, rests cut the takes
v              start or stop listening to the microphone
c, u, q        cancel the take, undo the last one, quit (each with Enter)""",
)
COMMANDING = Mode(
    {"": "guard/stop", "y": "executive/confirm", "r": "executive/release"},
    "command",
    {"answer": ""},
    "talk.launch.xml",
    """a sentence     command the arm
Enter          halt it
v              start or stop listening to the microphone
y, r, q        confirm the plan, open the gripper, quit (each with Enter)""",
)
DRIVING = Mode(
    {"": "navigator/stop"},
    "command",
    {"answer": ""},
    "navigate.launch.xml",
    "Type a command. Enter alone halts the base, and q quits.",
)
