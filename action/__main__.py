"""Assize in CI: `python3 action github STEP` for action.yml, and `python3 action gitlab` for the GitLab recipe.

It needs Python 3.10 and its standard library.
"""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("Assize needs the job's python3 to be 3.10 or later. On GitHub, choose one with actions/setup-python.")

from github.steps import run_step
from gitlab.pipeline import run_job

sys.exit(run_step(sys.argv[2]) if sys.argv[1] == "github" else run_job(sys.argv[2:]))
