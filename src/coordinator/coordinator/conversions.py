"""Descriptions as ROS messages."""

from geometry_msgs.msg import Point
from grounding_msgs import msg

from coordinator.answering.describing import Description
from grounding_base.conversions import time_message


def description_message(seen: Description, *, partial: bool) -> msg.Description:
    said = msg.Utterance(
        sentence=seen.sentence or "",
        trajector=seen.trajector or "",
        landmark=seen.landmark or "",
        second_landmark=seen.second_landmark or "",
    )
    message = msg.Description(
        start=time_message(max(seen.start, 0)),
        end=time_message(max(seen.end, 0)),
        partial=partial,
        utterance=said,
        reason=seen.reason or "",
        ranking=[msg.Guess(**guess._asdict()) for guess in seen.ranking],
        rest=[Point(x=x, y=y, z=z) for x, y, z in seen.rest],
    )
    message.header.stamp = message.end
    return message
