import os
import shlex
import shutil
import subprocess
import zipfile

import pytest
from actions_runner import Job
from forges import GitHub
from gating import release
from workspace import BUILD, SOURCE


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """One that installs at once, and whose command starts the build under test. tests/wheel tries the real one."""
    path = tmp_path_factory.mktemp("wheel") / "assize_judge-0-py3-none-any.whl"
    info = "assize_judge-0.dist-info"
    with zipfile.ZipFile(path, "w") as archive:
        command = zipfile.ZipInfo("assize_judge-0.data/scripts/assize")
        command.external_attr = 0o100755 << 16
        archive.writestr(command, f'#!/bin/sh\nexec {shlex.quote(str(BUILD / "bin/assize"))} "$@"\n')
        archive.writestr("assize/__init__.py", "")
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: assize-judge\nVersion: 0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return path


@pytest.fixture(scope="session")
def installed(wheel):
    folder = wheel.parent / "package"
    subprocess.run(["/usr/bin/python3", "-m", "pip", "install", "--no-index", "--target", folder, wheel], check=True)
    return folder


@pytest.fixture
def source(tmp_path_factory, wheel):
    """Stands for Assize's source. Its scripts/wheel adds a line to the file `builds` beside it."""
    folder = tmp_path_factory.mktemp("assize") / "source"
    shutil.copytree(SOURCE / "action", folder / "action")
    (folder / "scripts").mkdir()
    script = folder / "scripts/wheel"
    script.write_text(
        f'#!/bin/sh\necho >>{folder.parent}/builds\ninstall -D -t "$(dirname "$0")/../build/packages" {wheel}\n'
    )
    script.chmod(0o755)
    return folder


@pytest.fixture
def stuck(project):
    """A pipe, to which the project's judge writes before it hangs in the fourth of six calls."""
    os.mkfifo(project.root / "stuck")
    project.write(
        "judge.sh",
        'cat >/dev/null\necho >>calls\n[ "$(wc -l <calls)" = 4 ] && echo >stuck && sleep 60\n'
        """echo '{"rationale": "Sound", "score": 1}'\n""",
    )
    project.configure({"adapter": "command", "command": ["sh", "judge.sh"], "concurrency": 1}, cases=release(6, 6))
    return project.root / "stuck"


@pytest.fixture
def github(project):
    server = GitHub(project)
    yield server
    server.close()


@pytest.fixture
def job(github, project, wheel, installed):
    """job(run) is a job of that run; job(event, ...) starts a run for it."""

    def start(run="push", **about):
        run = github.start_run(run, **about) if isinstance(run, str) else run
        return Job(github, project, run, installed=installed, wheel=wheel, arguments="--allow-synthetic")

    return start
