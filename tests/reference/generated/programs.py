"""Compares random programs in one Paddle: `python -m generated.programs FIRST COUNT`."""

from __future__ import annotations

import random
import re
import signal
import sys
from collections import Counter

from recorder import isolation

from generated import forms_math, forms_nn, forms_shape, forms_special  # noqa: F401  (fill GROUPS)
from generated.draft import Draft
from generated.form_table import GROUPS
from generated.program import Program
from generated.shrink import shrink
from generated.trial import Judge, Verdict, try_each

_CPU_SECONDS_PER_PROGRAM = 5
_BATCH = 100
_LEAST_MATCHING = 0.85
_OPSETS = [*range(7, 27), 11, 11, 13, 17, 17]


def _restart_clock() -> None:
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_PROGRAM)


def generate(name: str) -> Program:
    """Each program draws on a few groups only, so that like operators meet in chains."""
    _restart_clock()
    choices = random.Random(f"{name}/groups")
    groups = choices.sample(sorted(GROUPS), choices.choice([1, 2, 2, 3, len(GROUPS)]))
    # Some form of these two suits any operand.
    groups.append(choices.choice(["math", "reshapes"]))
    return Draft(name, [form for group in groups for form in GROUPS[group]]).finish()


def compare(judge: Judge, program: Program) -> Verdict:
    _restart_clock()
    opset = random.Random(f"{program.name}/opset").choice(_OPSETS)
    verdict = judge(program.case(), opset)
    if verdict.outcome == "refused" and program.reads_stale_alias():
        codes = set(re.findall(r"\[([a-z-]+)\]", verdict.detail))
        return Verdict("aliased") if codes == {"aliased-write"} else verdict
    nearby = (
        verdict.outcome == "wrong" and ": output " in verdict.detail and program.nearby_outputs()
    )
    if not nearby:
        return verdict
    # Only the elements that move in Paddle itself are excused; all else must still match.
    verdict = judge(program.case(), opset, nearby)
    return Verdict("ill-conditioned") if verdict.outcome == "matches" else verdict


def _kind(detail: str) -> str:
    """A message without what differs between instances of one fault."""
    return re.sub(r"\[[^a-z]*?\]|[-\d.]+|'.*?'", "", detail)[:110]


def _print_shrunk(judge: Judge, name: str, failure: Verdict) -> None:
    def fails(program: Program) -> bool:
        try:
            for run in range(2):
                program.run_eagerly(run)
            verdict = compare(judge, program)
        except Exception:  # the cut made it invalid
            return False
        return (
            verdict.outcome == "wrong" and _kind(verdict.detail)[:25] == _kind(failure.detail)[:25]
        )

    def show(program: Program) -> None:
        print(f"# {compare(judge, program).detail}\n{program}\n", flush=True)

    if isolation.in_child(lambda: show(shrink(generate(name), fails))):
        isolation.in_child(lambda: show(generate(name)))


def main(first: int, count: int) -> int:
    isolation.set_up()
    # Paddle stores a stack trace with each operator, which takes an eighth of the time.
    sys.tracebacklimit = 2
    judge = Judge()
    outcomes: Counter[str] = Counter()
    operators: set[str] = set()
    seen: set[str] = set()
    for start in range(first, first + count, _BATCH):
        names = [f"random/{seed}" for seed in range(start, min(start + _BATCH, first + count))]
        verdicts = try_each(names, lambda name: compare(judge, generate(name)))
        for name, verdict in verdicts.items():
            outcomes[verdict.outcome] += 1
            operators.update(verdict.operators)
            if verdict.outcome in ("refused", "wrong"):
                print(f"{name} is {verdict.outcome}: {verdict.detail}", flush=True)
            if verdict.outcome == "wrong" and _kind(verdict.detail) not in seen:
                seen.add(_kind(verdict.detail))
                _print_shrunk(judge, name, verdict)
        tally = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())
        print(f"{outcomes.total()} programs of {len(operators)} operators: {tally}", flush=True)
    # A generator whose programs Paddle mostly rejects would pass without testing anything.
    is_thin = outcomes["matches"] < int(_LEAST_MATCHING * count)
    # Every form is of operators that are supported, so a refusal is a fault too.
    return int(outcomes["wrong"] + outcomes["refused"] > 0 or is_thin)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
