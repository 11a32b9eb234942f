"""Pinned virtual environments, made on first use and cached. Needs only the standard library."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "p2o-wasm"

_COMMON = ["numpy==2.4.6", "protobuf==7.37.1", "pillow==13.0.0"]
PACKAGES = {
    "onnx": ["onnx==1.24.0", "onnxruntime==1.31.1", *_COMMON],
    "paddle-2.6": ["paddlepaddle==2.6.2", "setuptools==65.5.0", *_COMMON],
    "paddle-3.2": ["paddlepaddle==3.2.2", "setuptools==65.5.0", *_COMMON],
    "paddle-3.3": ["paddlepaddle==3.3.1", "setuptools==65.5.0", *_COMMON],
}

# A target is a dialect as one Paddle release writes it.
TARGETS = {
    "legacy": "paddle-2.6",
    "pir": "paddle-3.2",
    "legacy-3.2": "paddle-3.2",
    "pir-3.3": "paddle-3.3",
}

_QUIET_AND_REPEATABLE = {
    "GLOG_minloglevel": "2",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": str(HERE),
    "PYTHONWARNINGS": "ignore",
}


def digest(*parts: str | bytes) -> str:
    """A short cache key."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode() if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:20]


def write_whole(path: Path, data: bytes) -> None:
    """Write so that another run that shares the cache never sees half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(data)
    partial.replace(path)


def _base_python() -> str:
    """An interpreter for which every pinned wheel exists."""
    if sys.version_info[:2] in ((3, 11), (3, 12)):
        return sys.executable
    found = shutil.which("python3.11") or shutil.which("python3.12")
    return found or sys.exit("The reference tests need Python 3.11 or 3.12 on PATH.")


def _folder(name: str, packages: list[str] | None) -> Path:
    return CACHE / "venvs" / f"{name}-{digest(*(packages or PACKAGES[name]))[:8]}"


def _install(folder: Path, packages: list[str]) -> None:
    from_conda = [each.removeprefix("conda:") for each in packages if each.startswith("conda:")]
    if not from_conda:
        subprocess.run([_base_python(), "-m", "venv", "--clear", folder], check=True)
    elif shutil.which("micromamba"):
        create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", folder, "pip", *from_conda], check=True)
    else:
        sys.exit(f"{folder.name} needs micromamba on PATH.")
    wheels = [each for each in packages if not each.startswith("conda:")]
    bare = wheels.index("--no-deps") if "--no-deps" in wheels else len(wheels)
    pip = [folder / "bin" / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    for group in filter(None, (wheels[:bare], wheels[bare:])):
        subprocess.run([*pip, "install", "--no-compile", *group], check=True)


def python(name: str, packages: list[str] | None = None) -> str:
    """The interpreter of an environment, which is installed first if need be.

    `packages` defines one that is not in PACKAGES. Those that start with "conda:" come from
    conda-forge, and those after "--no-deps" without their dependencies.
    """
    packages = packages or PACKAGES[name]
    folder = _folder(name, packages)
    interpreter = str(folder / "bin" / "python")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{folder}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            print(f"Installing {' '.join(packages)} into {folder}", file=sys.stderr)
            _install(folder, packages)
            (folder / "ready").touch()
    return interpreter


def enter(name: str, packages: list[str] | None = None) -> None:
    """Restart the running script inside an environment, unless it is there already."""
    if Path(sys.prefix).resolve() != _folder(name, packages).resolve():
        interpreter = python(name, packages)
        os.execve(interpreter, [interpreter, *sys.argv], os.environ | _QUIET_AND_REPEATABLE)


def paddle_variables(target: str) -> dict[str, str]:
    dialect = {"FLAGS_enable_pir_api": str(int(target.startswith("pir")))}
    return os.environ | _QUIET_AND_REPEATABLE | dialect


def run_in_paddle(target: str, module: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    """Run a module of this folder with a target's Paddle, and capture what it prints."""
    return subprocess.run(
        [python(TARGETS[target]), "-m", module, *map(str, arguments)],
        env=paddle_variables(target),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
