"""Where the executable is."""

import os
from pathlib import Path


def program() -> Path:
    """The executable that ASSIZE_PROGRAM names, or else the wheel's own."""
    named = os.environ.get("ASSIZE_PROGRAM")
    # Absolute, because it is started in the project's folder.
    path = Path(named).absolute() if named else Path(__file__).absolute().parent / "_native/bin/assize"
    if not path.is_file():
        cause = "ASSIZE_PROGRAM names no file" if named else "This copy of the package has no executable"
        raise FileNotFoundError(
            f"{cause}: {path}. Set ASSIZE_PROGRAM to the `assize` of a build, or unset it and install the wheel."
        )
    return path
