"""Memorise, ground, then generalise (thesis, §4.3): one lesson at a time, in order."""

import math
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import astuple
from itertools import batched

from action_hmm.presets import PRESETS
from coordinator.casting import Guesses
from coordinator.lessons import BATCH, Lesson, Scale, fingerprint, prepare, recast
from coordinator.protocols import ActionSide, LanguageSide
from coordinator.store import Entry, Statement, Store
from coordinator.synonyms import Decision, Outcome, Synonyms
from grounding_base.errors import LessonError
from grounding_base.verdicts import Likeness, Verdict
from language_net.learner import Moves
from qtc_perception.tracks import Roles

# Called with how many items are done, and how many there are.
Progress = Callable[[int, int], None]


class Coordinator:
    """Holds what a model file held at one `revision`, and changes the two together."""

    def __init__(self, action: ActionSide, language: LanguageSide) -> None:
        self._action, self._language = action, language
        self.revision: str | None = None  # None if memory and file may differ
        self.preset = "default"
        self.scale = Scale()
        self.synonyms = Synonyms()
        self.phrasings: dict[str, str] = {}  # sentences with no demonstration, and what they mean
        self._guesses = Guesses()

    def load(self, store: Store) -> None:
        """Catch up with the file, if another writer has changed it."""
        revision = store.get("revision")
        if revision is not None and revision == self.revision:
            return
        self.revision = None
        self.preset = store.get("preset", "default")
        self.scale = Scale(*store.get("scale", ()))
        self.phrasings = store.get("phrasings", {})
        self._guesses = Guesses(*store.get("guesses", ()))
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
        store.put("language", self._language.dump())
        store.put("scale", astuple(self.scale))
        store.put("phrasings", self.phrasings)
        store.put("guesses", astuple(self._guesses))
        store.put("verbs", self.synonyms.verbs)
        store.put("decisions", list(self.synonyms.decisions.values()))
        store.put("revision", revision := uuid.uuid4().hex)
        return revision

    def teach(self, store: Store, lesson: Lesson) -> int | None:
        """The lesson's number, or None if it had been taught before."""
        number = store.add_lesson(lesson.episode, fingerprint(lesson.episode))
        if number is None:
            return None
        if lesson.roles.landmark is None and (
            missing := self._language.clues(lesson.sentence).landmark
        ):
            raise LessonError(
                f"{lesson.episode.place}: the sentence names {missing}, which has no position; "
                "add a row for it"
            )
        self._learn(store, number, lesson)
        self._review(store, number)
        return number

    def tell(self, store: Store, statement: Statement) -> None:
        store.add_statement(statement)
        self._hear(store, statement)

    def _hear(self, store: Store, statement: Statement) -> None:
        words, thing, landmark, means = statement
        if means is None:
            self._regroup(store, self._language.name(thing, words))
        else:
            self._regroup(store, self._language.hear(words, thing, landmark).moves)
            self.phrasings[words] = means

    def relearn(self, store: Store, progress: Progress) -> None:
        """Learn everything in the file again, in order, as merging depends on the order."""
        self._replay(store, progress, {}, math.inf)

    def _review(self, store: Store, latest: int) -> None:
        """A lesson that was learned with the wrong objects has misled both sides."""
        if self._guesses.review(self._language.clues):
            self._replay(store, lambda *_: None, self._guesses.corrected, latest)

    def _replay(
        self, store: Store, progress: Progress, corrected: dict[str, list[str]], latest: float
    ) -> None:
        """Start afresh, and learn up to the lesson `latest`."""
        store.unlearn()
        self.load(store)
        self._guesses.corrected = corrected
        entries = [entry for entry in store.entries() if entry.number <= latest]
        statements = deque(store.statements())

        def catch_up(before: float) -> None:
            while statements and statements[0][0] < before:
                self._hear(store, statements.popleft()[1])

        for batch in batched(entries, BATCH):
            lessons = prepare([store.episode(e.number) for e in batch], PRESETS[self.preset])
            for entry, lesson in zip(batch, lessons, strict=True):
                catch_up(before=entry.number)
                self._learn(store, entry.number, lesson)
                if latest == math.inf:  # as `teach` did
                    self._review(store, entry.number)
                progress(self.scale.lessons, len(entries))
        catch_up(before=latest)

    def _learn(self, store: Store, number: int, lesson: Lesson) -> None:
        lesson = recast(lesson, self._roles(number, lesson), PRESETS[self.preset])
        phrase, moves, proposals = self._language.hear(lesson.sentence, *lesson.roles[:2])
        self._regroup(store, moves)
        store.ground(number, lesson, phrase)
        self.scale.count(lesson)
        self._show(phrase, lesson)
        for other in proposals:
            self._consider(phrase, other, "language")

    def _roles(self, number: int, lesson: Lesson) -> Roles:
        if lesson.episode.trajector is not None and lesson.episode.landmark is not None:
            return lesson.roles
        return self._guesses.cast(number, lesson, self._language.clues(lesson.sentence))

    def _show(self, phrase: str, lesson: Lesson) -> None:
        self.synonyms.add(phrase)
        proposals = self._action.learn(phrase, lesson.seen)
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
        for batch in batched(sorted(parted), BATCH):
            episodes = [store.episode(e.number) for e in batch]
            for entry, lesson in zip(batch, prepare(episodes, PRESETS[self.preset]), strict=True):
                lesson = recast(
                    lesson, Roles(entry.trajector, entry.landmark), PRESETS[self.preset]
                )
                phrase = self._language.place(lesson.sentence, *lesson.roles[:2])
                store.rephrase(entry.number, phrase)
                self._show(phrase, lesson)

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
