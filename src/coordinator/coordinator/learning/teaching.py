"""Memorise, ground, then generalise (thesis, §4.3): one lesson at a time, in order."""

import math
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import batched

from action_hmm.features.table import VERSION
from action_hmm.presets import PRESETS
from coordinator.learning.lessons import BATCH, Lesson, Scale, prepare, with_roles
from coordinator.learning.protocols import ActionSide, LanguageSide
from coordinator.learning.remarks import Remarks
from coordinator.learning.role_assignment import RoleAssigner
from coordinator.learning.synonyms import Decision, Outcome, Synonyms
from coordinator.storage.store import Entry, Statement, Store
from grounding_base.errors import GroundingError, LessonError
from grounding_base.verdicts import Likeness, Verdict
from language_net.learner import Moves

# Called with how many items are done, and how many there are.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    pass


def is_outdated(store: Store) -> bool:
    """Whether what it holds was learned with other features."""
    return store.get("revision") is not None and store.get("features") != VERSION


class Coordinator:
    """Holds what a model file held at one `revision`, and changes the two together."""

    def __init__(self, action: ActionSide, language: LanguageSide) -> None:
        self._action, self._language = action, language
        self.revision: str | None = None  # None if memory and file may differ
        self.preset = "default"
        self.scale = Scale()
        self.synonyms = Synonyms()
        self.phrasings: dict[str, str] = {}  # sentences with no demonstration, and what they mean
        self.remarks, self._roles = Remarks(), RoleAssigner()

    @property
    def hands(self) -> frozenset[str]:
        """The ids that were hands in lessons. One episode cannot tell an idle hand from a thing."""
        return self._roles.hands

    def load(self, store: Store) -> None:
        """Catch up with the file, if another writer has changed it."""
        revision = store.get("revision")
        if revision is not None and revision == self.revision:
            return
        self.revision = None
        self.preset = store.get("preset", "default")
        self.scale = Scale(**store.get("scale", {}))
        self.phrasings = store.get("phrasings", {})
        self.remarks = Remarks(**store.get("remarks", {}))
        self._roles = RoleAssigner(store.get("roles"))
        self._action.load(self.preset, store.arrays())
        self._language.load(store.get("language", ""))
        decisions = {frozenset(row[:2]): Decision(*row) for row in store.get("decisions", ())}
        self.synonyms = Synonyms((self._action, self._language), decisions=decisions)
        for verb in store.get("verbs", ()):
            self.synonyms.group(verb)
        self.revision = revision

    def save(self, store: Store) -> str:
        """Write what changed. Returns the revision that holds once the transaction commits."""
        for phrase, arrays in self._action.changes().items():
            store.put_arrays(phrase, arrays)
            self.remarks.note_verb(phrase, arrays, PRESETS[self.preset])
        store.put("features", VERSION)
        store.put("remarks", vars(self.remarks))
        store.put("language", self._language.dump())
        store.put("scale", vars(self.scale))
        store.put("phrasings", self.phrasings)
        store.put("roles", self._roles.dump())
        store.put("verbs", self.synonyms.verbs)
        store.put("decisions", list(self.synonyms.decisions.values()))
        store.put("revision", revision := uuid.uuid4().hex)
        return revision

    def teach(self, store: Store, lesson: Lesson) -> int | None:
        """The lesson's number, or None if it had been taught before."""
        number = store.add_lesson(lesson.episode)
        if number is None:
            return None
        if len(lesson.episode.tracks) == 1 and (
            missing := self._language.clues(lesson.sentence).landmark
        ):
            raise LessonError(
                f"{lesson.episode.place}: the sentence names {missing}, which has no position; "
                "add a row for it"
            )
        self._learn(store, number, lesson)
        return number

    def review(self, store: Store) -> None:
        """Lessons that were learned with the wrong objects have misled both sides."""
        if self._roles.review():
            self._replay(store, unwatched, self._roles)

    def tell(self, store: Store, statement: Statement) -> None:
        store.add_statement(statement)
        self._hear(store, statement)

    def _hear(self, store: Store, statement: Statement) -> None:
        words, thing, landmark, means = statement
        if means is None:
            self._roles.name(thing, words)
            self._regroup(store, self._language.name(thing, words))
        else:
            second = self._language.clues(means).second_landmark
            self._regroup(store, self._language.hear(words, thing, landmark, second).moves)
            self.phrasings[words] = means

    def relearn(self, store: Store, progress: Progress) -> None:
        """Learn everything in the file again, in order."""
        self._replay(store, progress, RoleAssigner())
        self.review(store)

    def _replay(self, store: Store, progress: Progress, roles: RoleAssigner) -> None:
        store.unlearn()
        self.load(store)
        self._roles, entries, statements = roles, store.entries(), deque(store.statements())

        def catch_up(before: float) -> None:
            while statements and statements[0][0] < before:
                self._hear(store, statements.popleft()[1])

        for done, (entry, lesson) in enumerate(self._stored(store, entries), 1):
            catch_up(before=entry.number)
            self._learn(store, entry.number, lesson)
            progress(done, len(entries))
        catch_up(before=math.inf)

    def _stored(
        self, store: Store, entries: Sequence[Entry], size: int = BATCH
    ) -> Iterator[tuple[Entry, Lesson]]:
        """A lesson that an earlier release accepted, and this one cannot use, is set aside."""
        for batch in batched(entries, size):
            try:
                lessons = prepare([store.episode(e.number) for e in batch], PRESETS[self.preset])
            except GroundingError as error:
                if len(batch) > 1:
                    yield from self._stored(store, batch, 1)
                else:
                    self.remarks.refused[str(batch[0].number)] = str(error)
            else:
                yield from zip(batch, lessons, strict=True)

    def _learn(self, store: Store, number: int, lesson: Lesson) -> None:
        roles, said, objection = self._roles.assign(lesson)
        phrase, moves, proposals = self._language.hear(lesson.sentence, *said)
        self._regroup(store, moves)
        lesson = with_roles(lesson, roles, PRESETS[self.preset])
        self.scale.count(lesson)
        if objection is None and lesson.roles != roles:
            objection = f"{roles.trajector} does not move"
        if objection is not None:
            self.remarks.refused[str(number)] = objection
            return
        store.ground(number, roles, phrase)
        self.remarks.note_glitches(number, lesson.episode, roles)
        self._show(phrase, number, lesson)
        for other in proposals:
            self._consider(phrase, other, "language")

    def _show(self, phrase: str, number: int, lesson: Lesson) -> None:
        self.synonyms.add(phrase)
        proposals = self._action.learn(phrase, replace(lesson.seen, lesson=number))
        for other, (likeness, reason) in proposals.items():
            if likeness == Likeness.DIFFERENT:
                self.synonyms.record(Decision(phrase, other, "action", Outcome.SPLIT, reason))
        for other, (likeness, _) in proposals.items():
            if likeness == Likeness.SAME:
                self._consider(phrase, other, "action")

    def _regroup(self, store: Store, moves: Moves) -> None:
        """Follow a new reading of old sentences. Only a phrase that splits is read again."""
        if not moves:
            return
        entries = {old: store.entries(old) for old in moves}
        self._action.regroup({old: new if entries[old] else None for old, new in moves.items()})
        for old in moves:
            self.synonyms.remove(old)
        parted: list[Entry] = []
        for old, new in moves.items():
            for entry in entries[old]:
                store.rephrase(entry.number, new)
            if new is None:
                parted += entries[old]
            elif entries[old]:
                self.synonyms.add(new)
        for entry, lesson in self._stored(store, sorted(parted)):
            lesson = with_roles(lesson, entry.roles, PRESETS[self.preset])
            phrase = self._language.place(lesson.sentence, *entry.roles)
            store.rephrase(entry.number, phrase)
            self._show(phrase, entry.number, lesson)

    def _consider(self, phrase: str, other: str, proposer: str) -> None:
        if other in self.synonyms.groups and other not in self.synonyms.groups[phrase]:
            likeness, reason = self._verdict(phrase, other)
            outcome = Outcome.MERGED if likeness == Likeness.SAME else Outcome.REFUSED
            self.synonyms.record(Decision(phrase, other, proposer, outcome, reason))

    def _verdict(self, phrase: str, other: str) -> Verdict:
        """Both sides must agree, and nothing else that is known may speak against it."""
        reasons = []
        for side in (self._language, self._action):
            [verdict] = side.compare(phrase, [other])
            if verdict.likeness != Likeness.SAME:
                return verdict
            reasons.append(verdict.reason)
        groups = self.synonyms.groups
        # The rest of the two verbs would merge too. And words that tell other verbs apart, as
        # "left" and "right" do, are likely to matter here.
        pairs = [(a, b) for a in groups[phrase] for b in groups[other] if (a, b) != (phrase, other)]
        for a, b in pairs + self._language.analogues(phrase, other):
            if a in groups and b in groups:
                [verdict] = self._action.compare(a, [b])
                if verdict.likeness == Likeness.DIFFERENT:
                    return Verdict(Likeness.DIFFERENT, f'"{a}" differs from "{b}"')
        return Verdict(Likeness.SAME, ", and ".join(reasons))
