"""Takes each chosen model as far as it has not yet come: export, our file, the peer's file."""

from __future__ import annotations

import argparse
import functools
import os
from collections.abc import Callable
from pathlib import Path

import environments
import judging
import outcomes
from causes import CAUSES
from converters import PADDLE2ONNX_2
from line_server import LineServer
from outcomes import MATCHES, Outcome
from recorder.cache import is_selected
from toolkit import Toolkit

_HERE = Path(__file__).resolve().parent

Server = Callable[[], LineServer]


def _server(python: str, target: str, paths: list[Path], *words: object) -> LineServer:
    """It runs in the last of the paths."""
    variables = environments.paddle_variables(target)
    variables["PYTHONPATH"] = os.pathsep.join(map(str, [_HERE, environments.HERE, *paths]))
    return LineServer(python, "-m", *map(str, words), cwd=paths[-1], env=variables)


def _target(toolkit: Toolkit, options: argparse.Namespace) -> str:
    return options.target or toolkit.targets[0]


def _exporter(toolkit: Toolkit, options: argparse.Namespace) -> LineServer:
    target = _target(toolkit, options)
    home = options.checkouts.resolve() / toolkit.name if toolkit.needs_checkout else _HERE
    python = environments.python(environments.TARGETS[target])
    paths = [*toolkit.libraries(target), home]
    return _server(python, target, paths, "worker", toolkit.name, target, options.seconds)


def _peer(options: argparse.Namespace) -> LineServer:
    python = environments.python(PADDLE2ONNX_2.environment, list(PADDLE2ONNX_2.packages))
    return _server(python, "pir", [_HERE], "peer_worker", options.seconds)


@functools.cache
def _build() -> str:
    return environments.digest((environments.ROOT / "dist" / "p2o.wasm").read_bytes())


def _advance(
    toolkit: Toolkit, name: str, options: argparse.Namespace, exporter: Server, peer: Server
) -> Outcome:
    folder = toolkit.folder(name, _target(toolkit, options))
    outcome = outcomes.load(folder)
    if not outcome or options.fresh or (options.retry and outcome.obstacle):
        outcome = Outcome(exporter().ask(name))
        outcome.save(folder)
    if outcome.obstacle:
        return outcome
    if outcome.converter != _build() and not (options.keep and outcome.result == MATCHES):
        outcome.inputs, outcome.converter = judging.input_sizes(folder), _build()
        outcome.result, outcome.detail = judging.judge_ours(folder)
        outcome.save(folder)
    if options.peer and not outcome.peer_result:
        outcome.peer_result, outcome.peer_detail = judging.judge_peer(folder, peer())
        outcome.save(folder)
    return outcome


def _chosen(toolkit: Toolkit, options: argparse.Namespace) -> list[str]:
    names = toolkit.in_slice.split() if options.slice else toolkit.models
    names = [name for name in names if is_selected(f"{toolkit.name}/{name}", options.only)]
    if (
        names
        and toolkit.needs_checkout
        and not (options.checkouts and (options.checkouts / toolkit.name).is_dir())
    ):
        print(f"Leaving out {toolkit.name}, which needs commit {toolkit.version} in --checkouts")
        return []
    return names if _target(toolkit, options) in toolkit.targets else []


def run(toolkits: list[Toolkit], options: argparse.Namespace) -> list[str]:
    """Prints a line for each model, and returns the problems."""
    problems, found = [], []
    peer = functools.cache(functools.partial(_peer, options))
    for toolkit in toolkits:
        exporter = functools.cache(functools.partial(_exporter, toolkit, options))
        for name in _chosen(toolkit, options):
            outcome = _advance(toolkit, name, options, exporter, peer)
            label = f"{toolkit.name}/{name}"
            line = f"{label}  {outcome.obstacle or f'{outcome.result}: {outcome.detail}'}"[:400]
            print(line + f"; Paddle2ONNX: {outcome.peer_result}" * bool(outcome.peer_result))
            found.append(outcome.result)
            is_excused = not options.slice and (outcome.obstacle or label in CAUSES)
            if outcome.result != MATCHES and not is_excused:
                problems.append(f"FAIL {line}")
    compared = sum(map(bool, found))
    print(f"{found.count(MATCHES)} of {compared} match; {found.count('')} more have no reference")
    return problems if compared else [*problems, "No model was compared"]
