"""An associative network between forms and meanings (thesis, §2.6 and §4.3)."""

import math
from collections import defaultdict
from collections.abc import Hashable

RATE = 0.3  # η
# A form is learned once the entropy of its meanings is below this share of the most (θ).
ENTROPY_THRESHOLD = 0.9
FAST_MAPPING = 0.5


class Associations[Form: Hashable]:
    """Only a form and a meaning that have occurred together are linked."""

    def __init__(self) -> None:
        self.meanings: dict[Form, dict[str, float]] = defaultdict(dict)
        self._forms: dict[str, list[Form]] = defaultdict(list)

    def reinforce(self, form: Form, meaning: str) -> None:
        """Δw = η (x − x′)(y − y′), where x′ = Wᵀy and y′ = Wx, for one form and one meaning."""
        row = self.meanings[form]
        if meaning not in row:
            # Fast mapping: a new link starts strong if neither end is spoken for.
            rivals = [*row.values(), *(self.meanings[f][meaning] for f in self._forms[meaning])]
            row[meaning] = FAST_MAPPING * (1 - max(rivals, default=0.0))
            self._forms[meaning].append(form)
        form_errors = {f: (f == form) - self.meanings[f][meaning] for f in self._forms[meaning]}
        meaning_errors = {m: (m == meaning) - weight for m, weight in row.items()}
        for other, form_error in form_errors.items():
            weights = self.meanings[other]
            for m in weights.keys() & meaning_errors.keys():
                weights[m] = min(max(weights[m] + RATE * form_error * meaning_errors[m], 0.0), 1.0)

    def confidence(self, form: Form) -> float:
        """1 − H / H_max (eq. 4.4): 1 for a single meaning, 0 if all are equally likely."""
        weights = [weight for weight in self.meanings.get(form, {}).values() if weight > 0]
        if not weights:
            return 0.0
        entropy = -sum(w / sum(weights) * math.log(w / sum(weights)) for w in weights)
        return 1 - entropy / math.log(max(len(self._forms), 2))

    def strongest(self, form: Form) -> str:
        return max(self.meanings[form], key=self.meanings[form].__getitem__)

    def learned(self, form: Form) -> bool:
        return 1 - self.confidence(form) < ENTROPY_THRESHOLD
