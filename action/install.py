"""Installs Assize for one job, from a given wheel or from the source beside this folder. Never by name."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from glob import glob
from pathlib import Path

from job import Job, SetupError

SOURCE = Path(__file__).resolve().parents[1]
# -I keeps the checkout's own modules out of pip.
PIP_INSTALL = (sys.executable, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-index", "--no-deps")


def source_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name != "__pycache__" and path != SOURCE / "build":
            yield from source_files(path) if path.is_dir() else [path]


def source_key() -> str:
    """Changes with the source, since a tag can move, and with the system that the wheel is built for."""
    digest = hashlib.sha256()
    for file in source_files(SOURCE):
        digest.update(bytes(file.relative_to(SOURCE)) + b"\0" + hashlib.sha256(file.read_bytes()).digest())
    system = platform.freedesktop_os_release()
    return f"assize-wheel-{system['ID']}{system.get('VERSION_ID', '')}-{platform.machine()}-{digest.hexdigest()}"


def require(job: str, *command: str | Path) -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL).returncode != 0:
        raise SetupError(f"Could not {job}. The log above gives the cause.")


def built_wheel(folder: Path) -> Path:
    """Builds it unless the folder has it. It carries its libraries, so a later job installs no system packages."""
    if not any(folder.glob("*.whl")):
        require("build the wheel", "bash", SOURCE / "scripts/wheel")
        folder.mkdir(exist_ok=True)
        shutil.copy(max(SOURCE.glob("build/packages/*.whl"), key=os.path.getmtime), folder)
    return next(folder.glob("*.whl"))


def given_wheel(pattern: str) -> Path:
    found = [Path(path).resolve() for path in glob(pattern) if path.endswith(".whl")]
    if len(found) != 1:
        raise SetupError(f"The input `wheel` must name one .whl file, and {pattern!r} matches {len(found)}.")
    return found[0]


def install(job: Job, wheel: Path) -> None:
    require("install the wheel", *PIP_INSTALL, "--target", job.package, wheel)
