"""What each step of action.yml does."""

import os

from gates import ALTERED, LABEL, needs_baseline
from install import built_wheel, given_wheel, install
from job import SETUP_ERROR, SetupError
from judging import is_sealed, judge
from web import ApiError

from .api import repository_api
from .baseline import fetch_baseline
from .prepare import prepare
from .pull_request import is_accepted, pull_request_alters_a_gate
from .report import report
from .runner import annotate, set_outputs
from .settings import Settings


def history_step(settings: Settings) -> None:
    """An API that does not answer ends the job: a label would take that for a baseline that is missing."""
    api = repository_api()
    try:
        altered, compared = pull_request_alters_a_gate(api, settings), needs_baseline(settings)
        accepted = (altered or compared) and is_accepted(api)
        if altered and not accepted:
            set_outputs(note=ALTERED)
            raise SetupError(ALTERED)
        set_outputs(accepted=accepted, note=altered and f"This change alters a gate, and has the label `{LABEL}`.")
        if compared:
            print(fetch_baseline(api, settings, settings.name))
    except ApiError as error:
        needs = "`contents: read`, `actions: read` and `pull-requests: read`"
        raise SetupError(f"{error}. Check that the token has {needs}, and run the job again.") from error


def install_step(settings: Settings) -> None:
    was_cached = settings.wheel_folder.exists()
    wheel = given_wheel(settings.wheel) if settings.wheel else built_wheel(settings.wheel_folder)
    install(settings, wheel)
    set_outputs(wheel=wheel, built=not settings.wheel and not was_cached)


def judge_step(settings: Settings) -> int:
    result = judge(settings, accepted=bool(os.environ["ACTION_ACCEPTED"]))
    set_outputs(exit_status=result.status, verdict=result.verdict, note=result.note)
    set_outputs(stored=settings.store.exists(), folder=is_sealed(settings.run) and settings.run)
    if result.note:
        annotate("notice", result.note)
    return result.status


def run_step(name: str) -> int | None:
    """Gives the exit status."""
    steps = {"history": history_step, "install": install_step, "judge": judge_step, "report": report}
    try:
        if name != "prepare":
            return steps[name](Settings.prepared())
        prepare()
    except SetupError as error:
        annotate("error", str(error))
        return SETUP_ERROR
    return 0
