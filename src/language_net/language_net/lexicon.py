"""The lexical layer: the forms that name each object."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations, product

from grounding_base.text import Words
from language_net.hebbian import Associations
from language_net.inflection import by_analogy, inflects
from language_net.words import Span, Spans, Utterance, stretches


class Lexicon:
    """`given` maps names from the user to their objects, latest last.

    `articles` belong to whichever name they stand before, and `nouns` to whichever they follow.
    """

    def __init__(
        self, given: Mapping[Words, str], articles: Iterable[str], nouns: Iterable[str]
    ) -> None:
        self.given = given
        self.articles, self.nouns = set(articles), set(nouns)
        self.forms: dict[str, list[Words]] = defaultdict(list)
        self.associations = Associations[Words]()
        self._roles: dict[Words, set[int]] = defaultdict(set)
        for form, thing in given.items():
            self.learn(form, thing, 0)  # names are given as they stand for a subject

    def learn(self, form: Words, thing: str, role: int) -> None:
        self._roles[form].add(role)
        self.suppose(form, thing)
        self.associations.reinforce(form, thing)

    def suppose(self, form: Words, thing: str) -> None:
        """Look for this form in the object's sentences, without yet associating the two."""
        if form not in self.forms[thing]:
            self.forms[thing].append(form)
        for stale in ("derived", "referents"):
            self.__dict__.pop(stale, None)

    def mentions(self, words: Words, thing: str, *, exact: bool) -> list[Span]:
        """Where `thing` may be named: by a known form or, if not `exact`, by one like it."""
        forms = self.forms.get(thing, [])
        if exact:
            spans = [
                (start, start + len(form))
                for form in forms
                for start, word in enumerate(words)
                if word == form[0] and words[start : start + len(form)] == form
            ]
        else:
            spans = [
                span
                for span, run in stretches(words)
                if any(run == form[1:] or inflects(form, run) for form in forms)
            ]
        return [self._whole(words, span, forms) for span in spans]

    def _whole(self, words: Words, span: Span, forms: list[Words]) -> Span:
        """A mention widened to the length of a longer form that it inflects, and its articles."""
        start, end = span
        for form in forms:
            for at in range(max(end - len(form), 0), start + 1) if len(form) > end - start else ():
                if inflects(form, words[at : at + len(form)]):
                    start, end = at, at + len(form)
                    break
        while start and words[start - 1] in self.articles and words[start - 1] != words[start]:
            start -= 1
        shared = end < len(words) and words[end] in self.nouns and words[end - 1] not in self.nouns
        return start, end + shared

    @cached_property
    def derived(self) -> dict[str, dict[Words, tuple[str, Words]]]:
        """Unheard forms of each object, each with the other object's form that it imitates."""
        models = [
            (thing, before, after)
            for thing, forms in self.forms.items()
            for before, after in permutations(forms, 2)
            if inflects(before, after)
        ]
        derived: dict[str, dict[Words, tuple[str, Words]]] = defaultdict(dict)
        for thing, forms in self.forms.items():
            starts = {form[0] for form in forms}
            # Other cases share their articles between genders, so start from a subject if possible.
            subjects = [form for form in forms if 0 in self._roles[form]]
            for (other, before, after), form in product(models, subjects or forms):
                same_case = self._roles[form] & self._roles[before] and after[0] not in starts
                if same_case and (guess := by_analogy(form, before, after)):
                    derived[thing].setdefault(guess, (other, after))
        return derived

    @cached_property
    def referents(self) -> dict[Words, str]:
        """Every run of words that names exactly one object."""
        heard = self.associations
        whole = {form: thing for thing, forms in self.derived.items() for form in forms}
        whole |= {form: heard.strongest(form) for form in heard.meanings if heard.learned(form)}
        whole |= {
            form: owner
            for form in heard.meanings
            if (owner := self.given.get(self.bare(form))) is not None
        }
        whole |= self.given
        loose: dict[Words, set[str]] = defaultdict(set)
        for form, thing in whole.items():
            for variant in self._variants(form):
                loose[variant].add(thing)
        return {form: min(things) for form, things in loose.items() if len(things) == 1} | whole

    def _variants(self, form: Words) -> Iterator[Words]:
        """A name with its first words dropped, or with an article that it was given without."""
        yield from (form[start:] for start in range(1, len(form)))
        if form[0] not in self.articles:
            yield from ((article, *form) for article in self.articles)

    def bare(self, form: Words) -> Words:
        return form[1:] if len(form) > 1 and form[0] in self.articles else form


def agreed_forms(utterances: Sequence[Utterance], found: Sequence[Spans]) -> dict[str, list[Words]]:
    """Each object's forms. Where one holds another, the sentences vote on where the name ends."""
    votes: Counter[tuple[str, Words]] = Counter(
        (thing, utterance.words[slice(*span)])
        for utterance, spans in zip(utterances, found, strict=True)
        for thing, span in zip(utterance.objects, spans, strict=True)
        if thing is not None and span is not None
    )
    forms: dict[str, list[Words]] = defaultdict(list)
    for (thing, form), _ in votes.most_common():
        if not any(_within(form, kept) or _within(kept, form) for kept in forms[thing]):
            forms[thing].append(form)
    return forms


def _within(part: Words, whole: Words) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))
