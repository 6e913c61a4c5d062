"""A model's inventory as tables, or as JSON fields."""

from dataclasses import asdict

from rich import box
from rich.console import Console
from rich.table import Table

from coordinator.answering.inventory import Inventory, KnownVerb
from grounding_base.text import plain


def fields(inventory: Inventory) -> dict[str, object]:
    return {
        "preset": inventory.preset,
        "dimension": inventory.dimension,
        "scale": inventory.scale,
        "lessons": inventory.lessons,
        "names": [asdict(name) for name in inventory.names],
        "verbs": [
            {"action": verb.action, "phrases": [asdict(p) for p in verb.phrases], **_facts(verb)}
            for verb in inventory.verbs
        ],
    }


def _facts(verb: KnownVerb) -> dict[str, object]:
    model = verb.model
    return {
        "pattern": verb.pattern,
        "examples": model.examples,
        "ways": len(model.modes.counts),
        "loops": len(model.phases.loops),
        "states": len(model.hmm),
        "confidence": round(model.confidence, 2),
    }


def print_tables(inventory: Inventory) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if inventory.scale is None:
        console.print("No lessons yet. Give it some with: grounding teach DATA --model MODEL")
    else:
        console.print(
            f"{inventory.lessons} lessons in {inventory.dimension}D, about "
            f"{inventory.scale:.2g} m across, with the {inventory.preset} preset."
        )
    patterns = [
        {
            "pattern": phrase.phrase,
            "slots": ", ".join(map(" ".join, phrase.roles.items())) or "no names found yet",
            "examples": phrase.examples,
            "confidence": round(phrase.confidence, 2),
        }
        for verb in inventory.verbs
        for phrase in verb.phrases
    ]
    names = [asdict(name) | {"confidence": round(name.confidence, 2)} for name in inventory.names]
    verbs = [_facts(verb) for verb in inventory.verbs]
    for title, rows in (("Names", names), ("Patterns", patterns), ("Verbs", verbs)):
        if rows:
            table = Table(*rows[0], title=title, title_justify="left", box=box.SIMPLE_HEAD)
            for row in rows:
                table.add_row(*(plain(str(cell)) for cell in row.values()))
            console.print(table)
