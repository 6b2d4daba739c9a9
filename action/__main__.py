"""The steps of action.yml: python3 action STEP. They need Python 3.10 and its standard library."""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("::error title=Assize::The job's python3 must be 3.10 or later. Choose one with actions/setup-python.")

from baseline import fetch_baseline
from install import install
from judging import judge
from prepare import prepare
from report import report
from runner import SetupError, annotate
from settings import Settings

STEPS = {"install": install, "baseline": fetch_baseline, "judge": judge, "report": report}

try:
    if sys.argv[1] == "prepare":
        prepare()
    else:
        STEPS[sys.argv[1]](Settings.prepared())
except SetupError as error:
    annotate("error", str(error))
    sys.exit(2)
