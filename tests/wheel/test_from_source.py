"""pip builds the wheel from a clone or a git URL."""

import os
import re
import shutil
import subprocess

import pytest
from sdk import shell
from workspace import BUILD, SOURCE, assert_names


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files under test, whether or not they are committed."""
    folder = tmp_path_factory.mktemp("clone")
    for name in shell("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=SOURCE).splitlines():
        if (SOURCE / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(SOURCE / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    shell(*git, "init")
    shell(*git, "add", "--force", ".")
    shell(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The source")
    return folder


def refusal(venv, source, **variables):
    command = [venv / "bin/python", "-m", "pip", "install", source]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode != 0
    return done.stderr


def test_every_missing_package_is_named_in_one_command(project, venv, clone):
    missing = {"g++", "libjq-dev", "node-diff", "libcurl4-openssl-dev"}
    absent = "|".join(missing | {"ccache"})  # pip's build can do without ccache
    project.write("bin/apt-get", "#!/bin/sh\nexit 1\n").chmod(0o755)
    project.write("bin/dpkg-query", f'#!/bin/sh\ncase "$4" in {absent}) exit 1;; esac\necho installed\n').chmod(0o755)
    said = refusal(venv, clone, PATH=f"{project.root}/bin:{os.environ['PATH']}", CC="no-such-cc", CXX="no-such-c++")
    (named,) = re.findall(r"apt-get install --no-install-recommends (.*)", said)
    assert set(named.split()) == missing


def test_a_build_without_the_http_plugins_is_not_packaged(project, venv, clone):
    shell("cmake", "--preset", "release", "-B", project.root, "-DCMAKE_DISABLE_FIND_PACKAGE_CURL=ON", cwd=clone)
    assert_names(refusal(venv, clone, CMAKE_ARGS=f"-DASSIZE_BUILD={project.root}"), "anthropic", "libcurl")


def test_a_git_url_installs_and_does_the_main_job(project, venv, clone, use_installation):
    # With the flags of the build under test, each file comes from the compiler's cache.
    werror = re.search(r"ASSIZE_WERROR:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    env = os.environ | {"CMAKE_ARGS": f"-DASSIZE_WERROR={werror}"}
    shell(venv / "bin/python", "-m", "pip", "install", "--no-cache-dir", f"git+{clone.as_uri()}", env=env)

    use_installation(venv / "bin/assize", venv / "bin/python")
    plugins = venv.glob("lib/*/site-packages/assize/_native/lib/assize/plugins/*")
    assert {path.name for path in plugins} == {path.name for path in BUILD.glob("lib/assize/plugins/*")}
