"""One job, from its options to its exit status."""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from gates import ALTERED, needs_baseline
from install import built_wheel, install, source_key
from job import PUBLIC, SETUP_ERROR, Job, SetupError, split_options
from judging import judge
from web import Api, ApiError

from .earlier_jobs import KEPT_FOLDER, RUN_FOLDER, fetch_earlier
from .merge_request import is_accepted, merge_request_alters_a_gate, merge_request_number


def read_job(arguments: list[str], work: Path) -> Job:
    parser = ArgumentParser(allow_abbrev=False, add_help=False)
    parser.add_argument("--config", default="assize.toml")
    parser.add_argument("--new-baseline", choices=("true", "false"), default="false")
    parser.add_argument("--public", action="store_true")
    options, rest = parser.parse_known_args(arguments)
    if os.environ["CI_PROJECT_VISIBILITY"] == "public" and not options.public:
        raise SetupError(f"{PUBLIC} If they may be published, add --public to the job's command.")
    judging, deciding = split_options(rest)
    return Job(
        config=options.config,
        judging_options=judging,
        deciding_options=deciding,
        new_baseline=options.new_baseline == "true" and not merge_request_number(),
        work=work,
        store_folder=Path(KEPT_FOLDER, "store"),
        run=Path(RUN_FOLDER),
    )


def clear_folders(job: Job) -> None:
    """GitLab keeps only files in the checkout, where a commit can put its own. A merge request's cache stays."""
    shutil.rmtree(job.run, ignore_errors=True)
    committed = subprocess.run(["git", "ls-files", KEPT_FOLDER], capture_output=True)
    if committed.stdout or committed.returncode != 0 or not merge_request_number():
        shutil.rmtree(KEPT_FOLDER, ignore_errors=True)
    Path(KEPT_FOLDER).mkdir(exist_ok=True)


def consult_history(job: Job) -> tuple[Path | None, bool]:
    """Fetches the baseline. Gives the last job's kept folder, and whether the change has the label."""
    # A fork's pipeline is held to the project that it would be merged into.
    project = os.environ.get("CI_MERGE_REQUEST_PROJECT_ID") or os.environ["CI_PROJECT_ID"]
    # The judges do not get the token.
    api = Api(f"{os.environ['CI_API_V4_URL']}/projects/{project}", os.environ.pop("BASELINE_TOKEN", ""))
    try:
        altered, compared = merge_request_alters_a_gate(api, job), needs_baseline(job)
        accepted = (altered or compared) and is_accepted(api)
        if altered and not accepted:
            raise SetupError(ALTERED)
        return fetch_earlier(api, job, compared), accepted
    except ApiError as error:
        cure = "Check that BASELINE_TOKEN has the scope read_api, and that the variable is not protected"
        raise SetupError(f"{error}. {cure}.") from error


def restore(folder: Path, kept: Path | None) -> None:
    if kept and (kept / folder.name).is_dir() and not folder.exists():
        shutil.move(kept / folder.name, folder)


def run_job(arguments: list[str]) -> int:
    try:
        with TemporaryDirectory() as work:
            job = read_job(arguments, Path(work))
            clear_folders(job)
            kept, accepted = consult_history(job)
            wheel_folder = Path(KEPT_FOLDER, source_key())
            restore(job.store_folder, kept)
            restore(wheel_folder, kept)
            install(job, built_wheel(wheel_folder))
            result = judge(job, accepted)
    except SetupError as error:
        print(f"error: {error}", file=sys.stderr)
        return SETUP_ERROR
    print(result.note)
    return result.status
