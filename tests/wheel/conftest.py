import json
import sys

import pytest
from sdk import do_the_main_job, shell


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """A new environment. Its name has characters that a shell or a pattern would take for their own."""
    folder = tmp_path_factory.mktemp("environments") / "new [1] {a,b}"
    shell(sys.executable, "-m", "venv", folder)
    return folder


@pytest.fixture
def use_installation(project):
    """Does the main job with a command, then reads the same gate from Python, with only `variables` set."""

    def use(command, python, **variables):
        do_the_main_job(project, command, env=variables)
        script = (
            "import json, assize; from assize._program import program;"
            "print(json.dumps([assize.run(allow_synthetic=True).verdict, assize.__file__, str(program())]))"
        )
        verdict, *files = json.loads(shell(python, "-c", script, cwd=project.root, env=variables))
        assert verdict == "pass"
        assert all(file.startswith(str(command.resolve().parents[1])) for file in files)

    return use
