"""Python environments with pinned packages, each made once. As a script: environments.py NAME FILE ARGUMENT..."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path


def python_with(name, requirements):
    """The interpreter of the cached environment `name`, which has the packages of that file."""
    folder = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "assize" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    wanted, installed = Path(requirements).read_text(), folder / "installed.txt"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run side by side
        if not installed.exists() or installed.read_text() != wanted:
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-compile", "-r", requirements], check=True)
            installed.write_text(wanted)
    return folder / "bin/python"


if __name__ == "__main__":
    python = python_with(*sys.argv[1:3])
    # Modules are compiled as they are first used, and kept out of the source tree.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(python.parents[1] / "compiled")
    os.execv(python, [python, *sys.argv[3:]])
