"""A clone with every plugin but the fake judge deleted builds without libcurl, and is whole. So does the host alone."""

import re
import shutil
from pathlib import Path

import pytest
from sdk import do_the_main_job, shell
from workspace import BUILD, SOURCE, case

DELETED = ["command", "openai", "anthropic", "custom"]

# With these, and the same place under the source folder, ccache serves nearly all of the build.
SAME_AS_THIS_BUILD = r"^((?:ASSIZE_\w+|CMAKE_BUILD_TYPE|CMAKE_(?:C|CXX)_COMPILER|CMAKE_\w+_FLAGS\w*):(?!INTERNAL).*)$"

pytestmark = pytest.mark.skipif(not (SOURCE / ".git").exists(), reason="the source is not a git checkout")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    # A repository of its own, so that what is not yet committed is tested too.
    origin = tmp_path_factory.mktemp("origin")
    names = shell("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=SOURCE).split("\0")
    for name in filter(lambda name: (SOURCE / name).is_file(), names):
        (origin / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / name, origin / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy the source"]):
        shell(*git, *step, cwd=origin)

    clone = tmp_path_factory.mktemp("clone")
    shell("git", "clone", origin.as_uri(), clone)
    for name in DELETED:
        shutil.rmtree(clone / "plugins" / name, ignore_errors=True)

    folder = clone / (BUILD.relative_to(SOURCE) if BUILD.is_relative_to(SOURCE) else "build")
    options = [f"-D{entry}" for entry in re.findall(SAME_AS_THIS_BUILD, (BUILD / "CMakeCache.txt").read_text(), re.M)]
    shell("cmake", "-G", "Ninja", "-S", clone, "-B", folder, *options, "-DCMAKE_DISABLE_FIND_PACKAGE_CURL=ON")
    shell("cmake", "--build", folder)
    return folder


def test_nothing_in_the_build_mentions_libcurl(build):
    assert [path.name for path in (build / "lib/assize/plugins").iterdir()] == ["assize-fake.so"]
    assert not re.search("libcurl|-lcurl", (build / "build.ninja").read_text())


def test_the_deleted_plugins_lanes_are_skipped_and_the_rest_runs(project, build):
    project.program = build / "bin/assize"
    tables = {f"judges__{name}": {"adapter": name} for name in DELETED}
    tables |= {f"metrics__{name}": {"judge": name} for name in DELETED}
    project.configure(cases=[case("c1")], **tables)
    run = project.run()
    assert {name for name, lane in run.json["lanes"].items() if lane["status"] == "skipped"} == set(DELETED)
    assert run.metric["scored"] == 1
    assert "plugins/custom" in project.assize("plugin", "new", "acme", code=2).err


def test_installed_to_a_prefix_it_does_the_main_job(project, build):
    shell("cmake", "--install", build, "--prefix", project.root / "prefix")
    do_the_main_job(project, project.root / "prefix/bin/assize", env=project.env)


def test_the_whole_required_suite_passes(build):
    def required_in(folder):
        return sorted(re.findall(r"#\d+: (\S+)", shell("ctest", "--test-dir", folder, "-N", "-L", "^required$")))

    shell("cmake", "--build", build, "--target", "tests")
    assert required_in(build) == required_in(BUILD)
    shell("ctest", "--test-dir", build, "-L", "^required$", "--no-tests=error", "--output-on-failure", "-j2")


def test_the_host_builds_and_passes_its_tests_without_the_tools(build):
    cache = (build / "CMakeCache.txt").read_text()
    clone = Path(re.search(r"^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)$", cache, re.M)[1])
    shutil.rmtree(clone / "tools")
    layers = [path.name for path in (clone / "host").iterdir() if path.is_dir()]
    shell("cmake", build)
    shell("cmake", "--build", build, "--target", "all", "tests")
    listed = shell("ctest", "--test-dir", build, "-R", "^required/", "--no-tests=error", "--output-on-failure")
    assert sorted(re.findall(r"required/(\S+) .*Passed", listed)) == sorted(layers)
