"""Commands carried out on the simulated table, with things of other sizes than were taught.

With no options, this is the reported run. Use --tuning for everything else.
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from arm_baseline import Settings
from arm_groups import GROUPS
from arm_runs import REPORTED, TEACHERS, TRIALS, TUNING, Job, Result, Trial
from arm_validation import validate
from grounding import write
from jobs import side_by_side

TIMES = {
    "plan": ("`Model.plan`, ms", 1000),
    "share": ("planning a whole trajectory, % of its duration", 100),
    "reaction": ("from a moved landmark until the old plan is halted, ms", 1000),
    "replanned": ("from a moved landmark to a new plan, ms", 1000),
}


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--trials", nargs="+", choices=TRIALS, help="all, unless given")
    add("--group", choices=GROUPS, default="main", help="of verbs")
    add("--verbs", nargs="+", help="those to test; the model is still taught them all")
    add("--robot", help="in place of each trial's own")
    add("--scenes", type=int, help="for each verb, in place of each trial's own number")
    add("--seeds", type=int, nargs="+", help="just these scenes, as the failures list them")
    add("--tuning", action="store_true", help="other lessons and scenes than those reported")
    add("--plan-only", action="store_true", help="judge Model.plan's tracks, with no arm")
    add("--failures", action="store_true", help="list each failure and each wrong report")
    add("--out", type=Path, help="write the runs' tracks to this CSV file")
    add("--check-judge", action="store_true", help="test the judge on the tutor, and stop")
    add("--tune-baseline", action="store_true", help="try a grid of its settings, and stop")
    found = parser.parse_args()
    known = {verb for trial in TRIALS.values() for verb in trial.verbs(found.group)}
    if unknown := set(found.verbs or ()) - known:
        parser.error(f"unknown verbs {sorted(unknown)}; use {' '.join(sorted(known))}")
    return found


def jobs(trial: Trial, given: argparse.Namespace) -> list[Job]:
    first = TUNING if given.tuning else REPORTED
    seeds = given.seeds or range(first, first + (given.scenes or trial.scenes))
    verbs = [verb for verb in trial.verbs(given.group) if verb in (given.verbs or [verb])]
    cases: dict[int, list[tuple[str, int]]] = {}
    for seed, verb in product(seeds, verbs):
        teacher = (REPORTED if seed >= REPORTED else TUNING) + seed % TEACHERS
        cases.setdefault(teacher, []).append((verb, seed))
    trial = trial._replace(robot=given.robot or trial.robot)
    return [
        Job(trial, given.group, *own, given.plan_only, bool(given.out)) for own in cases.items()
    ]


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")


def share(results: list[Result]) -> str:
    return f"{np.mean([not result.reason for result in results]):.1%}" if results else ""


def tally(results: list[Result], *, reports: bool = True) -> list[object]:
    untrue = sum(r.robot.claimed and bool(r.reason) for r in results)
    modest = sum(not r.robot.claimed and not r.reason for r in results)
    counts = [sum(r.robot.asked for r in results), untrue, modest]
    return [len(results), share(results), *(counts if reports else [""] * 3)]


def report(results: dict[str, list[Result]], plan_only: bool) -> None:
    ours = [r for name, own in results.items() if TRIALS[name].kind != "baseline" for r in own]
    rows = [
        [TRIALS[name].title, *tally(own, reports=TRIALS[name].kind != "baseline")]
        for name, own in results.items()
    ]
    wrong = ['untrue "Done"', "successes reported as failures"]
    wrong = ["sure but wrong", "right but unsure"] if plan_only else wrong
    header = ["simulated plans" if plan_only else "simulated", "runs", "succeeded", "asked", *wrong]
    table(header, [*rows, ["all but the baseline", *tally(ours)]])
    print()
    if denied := [not r.robot.claimed for r in ours if not r.reason and not plan_only]:
        print(f"- {np.mean(denied):.1%} of the successes were reported as failures.")
    for name, own in results.items():
        if TRIALS[name].upset:
            count = sum(result.robot.upset is not None for result in own)
            print(f"- {TRIALS[name].title}: the moment for it came in {count} of {len(own)} runs.")
    fair = [name for name in results if not TRIALS[name].sabotaged]
    for names in ([n for n in fair if n != "blocks"], [n for n in fair if n == "blocks"]):
        if verbs := dict.fromkeys(result.verb for name in names for result in results[name]):
            rows = [[verb, *(_wins(results[name], verb) for name in names)] for verb in verbs]
            table(["successes", *(TRIALS[name].title for name in names)], rows)
    rows = [
        [title, len(times), *(f"{unit * t:.1f}" for t in np.percentile(times, [50, 95, 100]))]
        for key, (title, unit) in TIMES.items()
        if (times := [result.robot.times[key] for result in ours if key in result.robot.times])
    ]
    table(["processor time", "runs", "median", "95%", "most"], rows)


def _wins(results: list[Result], verb: str) -> str:
    own = [not result.reason for result in results if result.verb == verb]
    return f"{sum(own)}/{len(own)}" if own else ""


def list_failures(results: dict[str, list[Result]]) -> None:
    """A sabotaged run may fail, so it is listed only if the robot's report is wrong."""
    rows = [
        [
            f"--trials {name} --verbs {r.verb} --seeds {r.seed}",
            r.reason or "succeeded",
            r.robot.answer,
        ]
        for name, own in results.items()
        for r in own
        if (r.reason and not TRIALS[name].sabotaged)
        or (r.robot.claimed == bool(r.reason) and TRIALS[name].kind != "baseline")
    ]
    table(["to run it again", "the judge", "the robot"], rows)


def tune_baseline(given: argparse.Namespace) -> None:
    given.tuning = given.plan_only = True
    rows = []
    for settings in product((20, 50), (0.001, 0.003, 0.01), (1.0, 2.0, 4.0, 8.0), (False, True)):
        own = [job._replace(settings=Settings(*settings)) for job in jobs(TRIALS["promp"], given)]
        rows.append([*settings, share([r for part in side_by_side(own) for r in part])])
    table([*Settings._fields, "succeeded"], rows)


def main(given: argparse.Namespace) -> None:
    if given.check_judge:
        verbs = given.verbs or list(GROUPS[given.group])
        return validate(verbs, given.scenes or 20, TUNING if given.tuning else REPORTED)
    if given.tune_baseline:
        return tune_baseline(given)
    names = given.trials or list(TRIALS)
    if given.plan_only:  # the others differ only once the arm moves
        names = [n for n in names if not TRIALS[n].upset and n not in ("xarm", "poor")]
    work = [(name, job) for name in names for job in jobs(TRIALS[name], given)]
    results: dict[str, list[Result]] = {name: [] for name, _ in work}
    for (name, _), part in zip(work, side_by_side(job for _, job in work), strict=True):
        results[name] += part
    report(results, given.plan_only)
    if given.failures or given.seeds:
        list_failures(results)
    if given.out:
        runs = [(n, r) for n, own in results.items() for r in own]
        write([replace(r.robot.run, name=f"{n}-{r.verb}-{r.seed}") for n, r in runs], given.out)


if __name__ == "__main__":
    main(options())
