"""A model file and everything that can be done with it."""

import math
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from action_hmm.learner import ActionLearner
from action_hmm.presets import PRESETS
from coordinator.answering.advice import Advice, advise, remark
from coordinator.answering.describing import Description, Interpreter, Meaning
from coordinator.answering.inventory import Inventory
from coordinator.learning.lessons import BATCH, TOO_LARGE, Scale, prepare
from coordinator.learning.protocols import ActionSide, LanguageSide
from coordinator.learning.teaching import Coordinator, Progress, is_outdated, unwatched
from coordinator.storage.archive import Archive
from coordinator.storage.model_file import OutdatedError, ReadOnlyError, opened
from coordinator.storage.store import Change, Entry, Statement, Store
from grounding_base.errors import LessonError, ModelError
from language_net.learner import LanguageLearner, checked
from language_net.words import LONGEST_NAME
from qtc_perception.tracks import Episode

MOST_UNDOS = 20


class Counts(NamedTuple):
    lessons: list[int]  # the number of each new lesson
    repeated: int  # episodes that the model already had


class Taught(Counts):
    notes: list[str]  # sentences on what was set aside, and why; no part of the tuple


class Undo(NamedTuple):
    """How to take back a lesson that was taught alone, while the file is still at `revision`."""

    lesson: int
    revision: str | None
    journal: list[Change]


class Model:
    """The model at `path`. Each call is one transaction, and sees what other programs committed.

    `preset` applies to a model that does not exist yet: "default", or "thesis" for QTC alone.
    `learners` do the teaching elsewhere, such as in other processes. Answers never wait on them.
    """

    def __init__(
        self,
        path: str | Path,
        preset: str | None = None,
        learners: tuple[ActionSide, LanguageSide] | None = None,
    ) -> None:
        if preset is not None and preset not in PRESETS:
            raise ModelError(f"unknown preset {preset!r}; use {' or '.join(PRESETS)}")
        self.path, self._preset = Path(path), preset
        self._action, self._language = ActionLearner(), LanguageLearner()
        self._reader = Coordinator(self._action, self._language)
        self._writer = Coordinator(*learners) if learners else self._reader
        self._copy: Path | None = None
        self._undos = deque[Undo](maxlen=MOST_UNDOS)

    def teach(self, episodes: Iterable[Episode], progress: Progress = unwatched) -> Taught:
        """Learn from all of these episodes, or from none. Creates the file if need be."""
        episodes = list(episodes)
        if not episodes:
            raise LessonError("there are no episodes to teach")
        preset = self._preset or "default"
        if self.path.exists():
            with self._reading() as store:
                preset = store.get("preset", preset)
        lessons = prepare(episodes, PRESETS[preset])
        if not self.path.exists():
            Scale().check_lessons(lessons)  # so that a refusal leaves no empty file
        numbers = []
        with self._changing(create=True, preset=self._preset or preset) as store:
            self._writer.scale.check_lessons(lessons)
            store.journal = [] if len(lessons) == 1 else None
            before = self._writer.remarks.all()
            self._adopt_names(store, episodes)
            for done, lesson in enumerate(lessons, 1):
                if (number := self._writer.teach(store, lesson)) is not None:
                    numbers.append(number)
                progress(done, len(lessons))
            self._writer.review(store)
        if numbers and store.journal is not None:
            self._undos.append(Undo(numbers[0], self._writer.revision, store.journal))
        new = {n: text for n, text in self._writer.remarks.all().items() if n not in before}
        notes = [
            remark(entry, new[entry.number])
            for entry in (self.lessons() if new else ())
            if entry.number in new
        ]
        taught = Taught(numbers, len(lessons) - len(numbers))
        taught.notes = notes
        return taught

    def _adopt_names(self, store: Store, episodes: list[Episode]) -> None:
        """Those that recordings carry. The names that the model has stay as they are."""
        if called := dict.fromkeys(name for episode in episodes for name in episode.called):
            lexicon = LanguageLearner(store.get("language", "")).network.lexicon
            for thing, words in called:
                if (
                    not lexicon.forms.get(thing)
                    and checked(words, LONGEST_NAME) not in lexicon.referents
                ):
                    store.journal = None
                    self._writer.tell(store, Statement(words, thing))

    def name(self, thing: str, words: str) -> None:
        """Say what the object with this tracker id is called. Creates the file if need be."""
        if not thing.strip():
            raise LessonError("the object's id is empty; give it as the tracker does")
        checked(words, LONGEST_NAME)
        with self._changing(create=True) as store:
            self._writer.tell(store, Statement(words, thing.strip()))
            self._writer.review(store)

    def rephrase(self, sentence: str, means: str) -> None:
        """Give a verb a phrasing with no demonstration. `means` is a sentence that is understood,
        about the same objects."""
        checked(sentence)
        known = self.interpreter()
        meaning, already = known.understand(means), known.understand(sentence).action
        if meaning.action is None or meaning.trajector is None:
            raise LessonError(f"{means!r} is not understood; give a sentence that is")
        if already not in (None, meaning.action):
            raise LessonError(f"{sentence!r} already means {already!r}; choose other words")
        statement = Statement(sentence, meaning.trajector, meaning.landmark, means)
        with self._changing(create=False) as store:
            self._writer.tell(store, statement)

    def forget(self, episodes: Iterable[str], progress: Progress = unwatched) -> list[Entry]:
        """Unlearn episodes by name or, where lessons share a name, as NAME@NUMBER."""
        episodes = list(episodes)
        if undone := self._undo(episodes):
            return undone
        # Learners elsewhere would cost several round trips a lesson. They catch up from the file.
        with self._changing(create=False, writer=self._reader) as store:
            entries = store.entries()
            gone = sorted({self._entry(entries, episode) for episode in episodes})
            for entry in gone:
                store.remove_lesson(entry.number)
            self._reader.relearn(store, progress)
        return gone

    def describe(
        self,
        episodes: Iterable[Episode],
        progress: Progress = unwatched,
        *,
        partial: bool = False,
        uncut: bool = False,
        rest: float = 1.0,
    ) -> list[Description]:
        """What happened in each episode. `partial` ones stop before their action ends.

        `uncut` ones hold any number of actions, each ended by `rest` seconds without motion.
        """
        known = self._with_verbs()
        if not uncut:
            return self._describe(known, list(episodes), progress, partial)
        if not 0 < rest < math.inf:
            raise LessonError(f"the rest that ends an action is {rest}; give seconds above 0")
        descriptions = []
        for recording in episodes:
            parts = known.cut(recording, rest)
            open_ended = partial and bool(parts) and recording.end - parts[-1].end < rest / 2
            last = [parts.pop()] if open_ended else []
            descriptions += self._describe(known, parts, progress, False)
            descriptions += known.describe(last, partial=True)
            if not (parts or last):  # every input gets its line
                descriptions.append(Description.empty(recording, "nothing moves"))
        return descriptions

    def match(
        self, episodes: Iterable[Episode], progress: Progress = unwatched
    ) -> list[bool | None]:
        """Whether each episode's sentence fits its motion; None if it is not understood."""
        known, episodes = self._with_verbs(), list(episodes)
        return list(map(known.match, episodes, self._describe(known, episodes, progress, False)))

    def understand(self, sentence: str) -> Meaning:
        return self.interpreter().understand(sentence)

    def inventory(self) -> Inventory:
        return Inventory.of(self.interpreter(), self._reader.preset)

    def advice(self) -> list[Advice]:
        """What would help most. It tests each kept lesson on a model without it."""
        return advise(self.interpreter(), self.lessons(), self._reader.remarks)

    def lessons(self) -> list[Entry]:
        with self._reading() as store:
            return store.entries()

    def episodes(self) -> list[Episode]:
        """Every demonstration, as it was taught."""
        with self._reading() as store:
            return [store.episode(entry.number) for entry in store.entries()]

    def _undo(self, episodes: list[str]) -> list[Entry]:
        """The latest lesson can be forgotten without learning all the others again."""
        if len(episodes) != 1 or not self._undos:
            return []
        lesson, revision, journal = self._undos[-1]
        with opened(self.path, write=True) as store:
            entry = self._entry(store.entries(), episodes[0])
            if (entry.number, store.get("revision")) != (lesson, revision):
                return []
            store.remove_lesson(lesson)
            store.revert(journal)
        self._undos.pop()
        return [entry]

    @contextmanager
    def _changing(
        self, *, create: bool, preset: str | None = None, writer: Coordinator | None = None
    ) -> Iterator[Store]:
        writer = writer or self._writer
        with opened(self.path, write=True, create=create) as store:
            if is_outdated(store):
                self._relearn(store)
            if preset is not None and store.get("preset") is None:
                store.put("preset", preset)
                store.put("revision", None)
            writer.load(store)
            if preset not in (None, writer.preset):
                raise ModelError(
                    f"{self.path} was made with the preset {writer.preset!r}; "
                    f"teach {preset!r} to a new model"
                )
            writer.revision = None  # until the change is committed
            yield store
            revision = writer.save(store)
        writer.revision = revision

    @contextmanager
    def _reading(self) -> Iterator[Store]:
        """A model of an earlier release is upgraded first or, if it is read-only, a copy is."""
        with suppress(OutdatedError), opened(self._copy or self.path, write=False) as store:
            if not is_outdated(store):
                yield store
                return
        try:
            self._upgrade(self.path)
        except ReadOnlyError:
            self._scratch = TemporaryDirectory()
            self._copy = shutil.copyfile(self.path, Path(self._scratch.name, self.path.name))
            self._upgrade(self._copy)
        with opened(self._copy or self.path, write=False) as store:
            yield store

    def _upgrade(self, path: Path) -> None:
        with opened(path, write=True) as store:
            if is_outdated(store):  # another program may have been quicker
                self._relearn(store)

    def _relearn(self, store: Store) -> None:
        self._reader.relearn(store, unwatched)
        self._reader.save(store)

    def interpreter(self) -> Interpreter:
        """What is committed now, for several questions at once."""
        with self._reading() as store:
            self._reader.load(store)
        reader = self._reader
        return Interpreter(
            self._action,
            self._language,
            reader.synonyms,
            reader.scale,
            reader.phrasings,
            reader.hands,
            Archive(self._reading),
        )

    def _with_verbs(self) -> Interpreter:
        known = self.interpreter()
        if not known.synonyms.groups:
            raise ModelError(f"{self.path} knows no verb yet; teach it first")
        return known

    @staticmethod
    def _describe(
        known: Interpreter, episodes: list[Episode], progress: Progress, partial: bool
    ) -> list[Description]:
        descriptions: list[Description] = []
        for batch in batched(episodes, BATCH):
            descriptions += known.describe(batch, partial=partial)
            progress(len(descriptions), len(episodes))
        if not any(seen.ranking for seen in descriptions):  # all may be in another unit
            for episode, seen in zip(episodes, descriptions, strict=True):
                if (seen.reason or "").startswith(TOO_LARGE):
                    raise LessonError(f"{episode.place}: {seen.reason}")
        return descriptions

    def _entry(self, entries: list[Entry], episode: str) -> Entry:
        named = [e for e in entries if episode == f"{e.episode}@{e.number}"] or [
            e for e in entries if episode == e.episode
        ]
        if not named:
            raise ModelError(
                f"{self.path} has no episode {episode!r}; list them with show --lessons"
            )
        if len(named) > 1:
            choices = ", ".join(
                f"{e.episode}@{e.number} ({e.source or e.sentence})" for e in named[:8]
            )
            raise ModelError(
                f"{self.path} has {len(named)} episodes named {episode!r}; choose from {choices}"
            )
        return named[0]
