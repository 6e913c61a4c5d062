"""What a bag holds for us: readings, sentences and, in our own, the take's labels."""

import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import Any, Self

from grounding_base.errors import RecordingError
from grounding_base.limits import MOST_POSES
from qtc_perception.tracking.readings import TRANSFORMS, Readings, names_objects, readings
from qtc_perception.tracking.tracker_config import TrackerConfig
from track_recording.bags.bag_salvage import Channel, Raw
from track_recording.bags.bag_storage import decoded, messages
from track_recording.bags.bag_writer import LABELS, STRING
from track_recording.bags.packed_poses import is_packed, unpacked

BATCH = 5000  # messages


@dataclass
class Contents:
    start: float = math.inf  # when the first pose was received, in seconds
    moving: list[Readings] = field(default_factory=list)  # none is empty
    static: list[Readings] = field(default_factory=list)
    sentences: list[tuple[float, str]] = field(default_factory=list)
    labels: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, bag: Path, config: TrackerConfig) -> Self:
        def wanted(topic: str, kind: str) -> bool:
            if kind == STRING:
                return f"/{topic}".endswith((f"/{config.sentence_topic}", "/sentence", LABELS))
            return kind in TRANSFORMS or names_objects(kind)

        contents, stream = cls(), messages(bag, wanted)
        try:
            for batch in batched(stream, BATCH):
                contents._add(batch, config.scale)
                if sum(len(part.rows) for part in contents.moving) > MOST_POSES:
                    raise RecordingError(
                        f"{bag} holds over {MOST_POSES:,} poses; split it with ros2 bag convert"
                    )
        except (OSError, RecordingError):
            raise
        except Exception as error:  # damage fails in whichever parser it reaches
            raise RecordingError(
                f"cannot read the bag {bag}: {error}; it may be damaged or lack a type's definition"
            ) from error
        if not contents.moving:
            raise RecordingError(
                f"{bag} holds no poses; record /tf, PoseStamped or RigidBodies topics"
            )
        return contents

    def _add(self, batch: tuple[Raw, ...], scale: float) -> None:
        packed: dict[Channel, list[int]] = defaultdict(list)
        parts = []
        for number, raw in enumerate(batch):
            topic, kind, _, _ = raw.channel
            scale = 1.0 if self.labels else scale  # which are written before any pose
            if topic == LABELS:
                self.labels = json.loads(decoded(raw).data)
            elif kind == STRING:
                if sentence := decoded(raw).data.strip():
                    self.sentences.append((raw.received, sentence))
            elif topic.endswith("tf_static"):
                self.static.append(readings(topic, decoded(raw), raw.received, scale))
            elif is_packed(raw):
                packed[raw.channel].append(number)
            else:
                parts.append(readings(topic, decoded(raw), raw.received, scale))
                parts[-1].rows["message"] = number
        parts += [unpacked([batch[n] for n in own], own, scale) for own in packed.values()]
        if any(len(part.rows) for part in parts):
            self.moving.append(Readings.joined(parts))
            self.start = min(self.start, batch[self.moving[-1].rows["message"][0]].received)
