"""The two sets of constants that verbs are learned with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    metric: (
        bool  # measure poses, and learn phases from them; or observe QTC alone, and merge states
    )
    symbol_pseudo_count: float  # spread over a state's symbols
    transition_pseudo_count: float  # spread over a state's successors
    phases: int = 8  # of each mode
    # Of the thesis's method:
    prior_weight: float = 0.4  # λ in −λ·states + (1 − λ)·log₁₀ P(X | M)
    most_states: int = 170  # bounds the cost of a lesson
    alike: float = 0.15  # the divergence, in nats a step, below which two HMMs may be one verb
    compressed: bool = True  # runs of one QTC state, where steps are the tracker's samples


PRESETS = {
    "default": Preset(metric=True, symbol_pseudo_count=8.0, transition_pseudo_count=2.0),
    "thesis": Preset(metric=False, symbol_pseudo_count=1.0, transition_pseudo_count=1.0),
}
