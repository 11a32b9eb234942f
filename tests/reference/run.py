"""Confirm the recorded cases against Paddle, and compare converted models with Paddle's numbers."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import environments


def _options(usual: list[str], variants: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, nargs="?", help="models, at any depth")
    add("--only", default="", metavar="PATTERN", help="just these models, and no operator cases")
    add("--variants", default=",".join(usual), help="default: %(default)s")
    add("--quick", action="store_true", help="skip confirmed cases, and heavy repeats of models")
    add("--ask-only", action="store_true", help="fill the cache from Paddle, and compare no model")
    add("--no-cases", action="store_true", help="skip the operator cases")
    add("--no-exports", action="store_true", help="skip the models that Paddle exports here")
    add("--every-depth", action="store_true", help="export all of paddle.vision's constructors")
    add("--whole-loops", action="store_true", help="do not shorten loops that take minutes")
    add("--need-ocr", action="store_true", help="fail without the two real OCR models")
    add("--fresh", action="store_true", help="ask Paddle about the models again")
    add("--trace", action="store_true", help="find where the first variant leaves Paddle's values")
    options = parser.parse_args()
    options.variants = options.variants.split(",")
    if unknown := [
        name for name in options.variants if name not in variants and not name.isdigit()
    ]:
        parser.error(f"{unknown[0]} is neither an opset nor one of {', '.join(variants)}")
    if options.folder and not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    return options


def main() -> int:
    environments.enter("onnx")
    import confirmed
    from models import collection, ocr, trace, verdict
    from recorder import cache, onnx_checks

    options = _options(verdict.VARIANTS, [*verdict.VARIANTS, verdict.VERIFY])
    sys.stdout.reconfigure(line_buffering=True)
    has_cases = not (options.no_cases or options.only)
    problems = confirmed.confirm(quick=options.quick) if has_cases else []
    models = collection.gather(options)
    if options.quick:
        models = collection.without_heavy_repeats(models)
    collection.ask_paddle(models, fresh=options.fresh)
    if options.ask_only:
        print(*problems, sep="\n")
        return int(bool(problems))

    if has_cases:
        print("Giving each case's ONNX files to the full checker")
        problems += onnx_checks.check_all(cache.families())
        print(f"The cases have {len(problems)} problems" + ", listed at the end" * bool(problems))
    if options.trace:
        return sum(trace.first_difference(model, options.variants[0]) for model in models)
    failed = collection.compare(models, options.variants)
    print(f"\n{len(models) - len(failed)} of {len(models)} models pass", *failed, sep="\n  FAIL ")
    problems += ocr.check(models, required=options.need_ocr)
    print(*problems, sep="\n")
    return int(bool(problems or failed))


if __name__ == "__main__":
    sys.exit(main())
