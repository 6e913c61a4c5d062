"""Which objects a sentence speaks of, where its verb may be new."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from grounding_base.text import split
from qtc_perception.tracks import Roles
from teaching_page.board import PageError


class Mentions(NamedTuple):
    things: dict[str, str]  # each object that is named, and the words that name it
    rest: list[str]  # the other words


def mentions(sentence: str, names: Mapping[str, str]) -> Mentions:
    """`names` gives each name's object. The longest is taken first."""
    text, things = f" {' '.join(split(sentence))} ", dict[str, str]()
    for name in sorted(names, key=len, reverse=True):
        if (words := f" {' '.join(split(name))} ") in text:
            text = text.replace(words, " ")
            things.setdefault(names[name], name)
    return Mentions(things, text.split())


def roles_in(
    sentence: str, names: Mapping[str, str], present: Collection[str], seen: Roles, chosen: bool
) -> Roles:
    """The roles that were `seen`, or `chosen` by the teacher, as far as the sentence agrees."""
    things, rest = mentions(sentence, names)
    others = [thing for thing in things if thing != seen.trajector]
    if things and not rest:
        raise PageError("the sentence has only names; add a verb, even a made-up one")
    if absent := [thing for thing in others if thing not in present]:
        raise PageError(f"{things[absent[0]]} is not in this take; name the objects that are")
    if seen.trajector not in things and (len(others) > 1 or (others and len(rest) == 1)):
        raise PageError("the sentence does not name the object that moved; change it, or redo")
    if others:
        return seen if seen.landmark in others else Roles(seen.trajector, others[0])
    # A landmark whose name shares no word with the sentence, not even an article, is not meant.
    own = {word for name, thing in names.items() if thing == seen.landmark for word in split(name)}
    alone = things and own and not chosen and own.isdisjoint(rest)
    return Roles(seen.trajector, None) if alone else seen
