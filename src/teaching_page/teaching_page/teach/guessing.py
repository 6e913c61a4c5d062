"""The model's description of a motion, as the page shows it."""

from itertools import groupby

import numpy as np

from coordinator.answering.live_description import describe_live
from coordinator.model import Model
from grounding_base.errors import GroundingError
from qtc_perception.agency.roles import likely_roles
from qtc_perception.qtc import states
from qtc_perception.tracks import Episode, Roles
from teaching_page.board import Fields, rounded

TRAIL_POINTS, MOST_GUESSES, MOST_STATES = 160, 8, 12


def guess(model: Model | None, episode: Episode, partial: bool) -> Fields:
    """`model` is None while it knows no verb. `unknown` is the probability of none of its verbs."""
    seen: Fields = {"sentence": None, "reason": None, "ranking": [], "rest": [], "unknown": None}
    roles = None
    try:
        if said := model and describe_live(model, episode, partial=partial):
            ranking = [one._asdict() for one in said.ranking[:MOST_GUESSES]]
            seen |= {"sentence": said.sentence, "reason": said.reason, "ranking": ranking}
            seen["rest"] = rounded(said.rest)
            seen["unknown"] = max(1 - sum(one.probability for one in said.ranking), 0)
            if said.trajector and (said.sentence or (partial and ranking)):
                roles = Roles(said.trajector, said.landmark, said.second_landmark)
    except GroundingError as error:
        seen["reason"] = str(error).replace(episode.place, "this motion")
    roles = roles or likely_roles(episode)[0]
    positions = episode.tracks[roles.trajector].positions
    kept = np.linspace(0, len(positions) - 1, min(len(positions), TRAIL_POINTS)).astype(int)
    return seen | {
        **roles._asdict(),
        "things": list(episode.tracks),
        "relations": _relations(episode, roles),
        "trail": rounded(positions[kept]),
        "seconds": episode.end - episode.start,
    }


def _relations(episode: Episode, roles: Roles) -> list[str]:
    """The latest QTC states of the trajector and its first landmark."""
    tracks = {name: episode.tracks[name] for name in roles[:2] if name}
    run = states(Episode(episode.name, tracks, trajector=roles.trajector, landmark=roles.landmark))
    moving = (state for state in run if state.strip("0"))  # a hand rests between any two steps
    return [state for state, _ in groupby(moving)][-MOST_STATES:]
