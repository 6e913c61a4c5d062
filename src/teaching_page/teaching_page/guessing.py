"""What the model makes of a motion, while it goes on and once it has ended."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from coordinator.model import Model
from grounding_base.errors import GroundingError
from qtc_perception.qtc import states
from qtc_perception.roles import likely_roles
from qtc_perception.tracks import Episode, Roles
from teaching_page.board import Fields, rounded

TRAIL_POINTS, MOST_GUESSES, MOST_STATES = 160, 8, 12
# With fewer examples a verb fits almost any bystander, so the motion alone picks the landmark.
# It does so for a running guess too, which has to fit in a frame.
DISCERNING = 3


def guess(model: Model, fewest: int, episode: Episode, partial: bool) -> Fields:
    """`fewest` is the least number of examples of any verb, or 0 if there is no verb."""
    seen: Fields = {"sentence": None, "reason": None, "ranking": [], "rest": []}
    roles, judged = None, episode
    if fewest and (partial or fewest < DISCERNING):
        nearest = filter(None, likely_roles(episode)[0])
        judged = replace(episode, tracks={thing: episode.tracks[thing] for thing in nearest})
    try:
        for said in model.describe([judged], partial=partial) if fewest else ():
            ranking = [one._asdict() for one in said.ranking[:MOST_GUESSES]]
            seen |= {"sentence": said.sentence, "reason": said.reason, "ranking": ranking}
            seen["rest"] = rounded(said.rest)
            if said.trajector and (said.sentence or (partial and ranking)):
                roles = Roles(said.trajector, said.landmark)
    except GroundingError as error:
        seen["reason"] = str(error).replace(episode.place, "this motion")
    trajector, landmark, _ = roles or likely_roles(episode)[0]
    run = states(replace(episode, trajector=trajector, landmark=landmark))
    moving = (state for state in run if state.strip("0"))  # a hand rests between any two steps
    positions = episode.tracks[trajector].positions
    kept = np.linspace(0, len(positions) - 1, min(len(positions), TRAIL_POINTS)).astype(int)
    return seen | {
        "trajector": trajector,
        "landmark": landmark,
        "things": list(episode.tracks),
        "relations": [state for state, _ in groupby(moving)][-MOST_STATES:],
        "trail": rounded(positions[kept]),
        "seconds": episode.end - episode.start,
    }
