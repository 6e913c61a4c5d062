"""Forms of one name that differ in their endings, in any language that inflects at the end."""

from os.path import commonprefix

from grounding_base.text import Words

LONGEST_ENDING = 2
SHORTEST_STEM = 3


def stem(first: str, second: str) -> int:
    """How many letters two words share at the start, or 0 if they differ in more than an ending."""
    shared = len(commonprefix([first, second]))  # noqa: RUF071 (letters, not paths)
    return shared if shared >= max(len(first), len(second)) - LONGEST_ENDING else 0


def cases_of_one(first: str, second: str) -> bool:
    """Whether two words could be one article, as "der" and "den" but not "wipe" and "with"."""
    return first == second or stem(first, second) >= max(len(first) - 1, len(second) - 1, 2)


def inflects(first: Words, second: Words) -> bool:
    """Whether these could be two forms of one name, as "der rote Kreis" and "den roten Kreis"."""
    if len(first) != len(second) or any(a[0] != b[0] for a, b in zip(first, second, strict=True)):
        return False
    stems = [stem(a, b) for a, b in zip(first, second, strict=True)]
    # Short words are alike by chance, so the longest must match well.
    head = max(range(len(first)), key=lambda place: (len(first[place]), place))
    return all(stems) and (first[head] == second[head] or stems[head] >= SHORTEST_STEM)


def by_analogy(name: Words, model: Words, inflected: Words) -> Words | None:
    """`name` changed as `model` changes into `inflected`, if it starts with the same word."""
    if len(name) != len(model) or name[0] != model[0]:
        return None
    changed = []
    for word, before, after in zip(name, model, inflected, strict=True):
        shared = stem(before, after)
        if not word.endswith(before[shared:]):
            return None
        changed.append(word.removesuffix(before[shared:]) + after[shared:])
    return tuple(changed)
