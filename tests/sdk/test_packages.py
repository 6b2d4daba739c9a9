"""What scripts/package makes of the build under test."""

import re
import shutil
import subprocess

import pytest
from sdk import do_the_main_job, shell
from workspace import BUILD, SANITIZED, SOURCE, assert_names

pytestmark = [
    pytest.mark.skipif(SANITIZED, reason="an instrumented build is not packaged"),
    pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="packaging needs Debian's tools"),
]

GLIBC = re.compile(r"/(ld-linux[^/]*|lib(c|m|dl|pthread|rt)\.so\.\d+)$")
NO_NETWORK = ["unshare", "--map-root-user", "--net"]


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    out = tmp_path_factory.mktemp("packages")
    shell(SOURCE / "scripts/package", "--no-wheel", BUILD, out)
    return out


@pytest.fixture(scope="module")
def offline(packages, tmp_path_factory):
    """The offline archive, unpacked under a path with a space in it."""
    folder = tmp_path_factory.mktemp("air gap")
    (archive,) = packages.glob("assize-*-offline.tar.gz")
    shell("tar", "-xf", archive, "-C", folder)
    (top,) = folder.iterdir()
    return top.rename(folder / "assize tools")


def test_every_file_has_a_checksum_and_the_archive_is_small(packages, offline):
    for folder in (packages, offline):
        listed = shell("sha256sum", "--check", "SHA256SUMS", cwd=folder).count(": OK")
        assert listed == sum(path.is_file() for path in folder.rglob("*")) - 1
    (archive,) = packages.glob("*.tar.gz")
    assert archive.stat().st_size <= 10_000_000


def test_the_archive_carries_rubrics_docs_and_licences(offline):
    docs = offline / "share/doc/assize"
    assert list((offline / "share/assize/rubrics").iterdir())
    assert (docs / "docs/install.md").exists()
    assert (docs / "LICENSE").exists()
    notices = " ".join(path.name for path in (docs / "third-party").glob("*.txt"))
    assert all(name in notices for name in ("boost", "cli11", "simdjson", "spdlog", "sqlite", "ssl", "stdc++"))


def test_the_archive_does_the_main_job_with_no_network_and_no_environment(project, offline):
    if subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not make a network namespace")
    assert len(shell(*NO_NETWORK, "cat", "/proc/net/route").splitlines()) <= 1
    do_the_main_job(project, *NO_NETWORK, "env", "-i", offline / "bin/assize")


def test_the_archive_loads_only_glibc_from_outside(project, offline):
    env = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(project.root / "loader")}
    do_the_main_job(project, offline / "bin/assize", env=env)
    shell(offline / "bin/assize", "plugin", "list", env=env)
    logs = "".join(log.read_text() for log in project.root.glob("loader.*"))
    loaded = set(re.findall(r"calling init: (.+)", logs))
    assert {str(plugin) for plugin in offline.glob("lib/assize/plugins/*.so")} < loaded
    assert {path for path in loaded if not path.startswith(str(offline)) and not GLIBC.search(path)} == set()


def test_only_the_http_package_needs_libcurl(project, packages):
    needs = {path.name.split("_")[0]: shell("dpkg-deb", "--field", path, "Depends") for path in packages.glob("*.deb")}
    http_plugins = {"assize-openai.so", "assize-anthropic.so"} & {path.name for path in BUILD.glob("lib/assize/*/*")}
    with_http = {"assize-http"} if http_plugins else set()
    assert set(needs) == {"assize", "assize-dev"} | with_http
    assert {name for name in needs if "libcurl" in needs[name]} == with_http

    for package in packages.glob("*.deb"):
        assert f"doc/{package.name.split('_')[0]}/copyright" in shell("dpkg-deb", "--contents", package)

    (host,) = packages.glob("assize_*.deb")
    shell("dpkg-deb", "--extract", host, project.root / "system")
    assert not http_plugins & {path.name for path in project.root.glob("system/usr/lib/assize/plugins/*")}
    do_the_main_job(project, project.root / "system/usr/bin/assize", env=project.env)


def test_the_archive_says_why_it_cannot_install_a_bundle(project, offline):
    project.program = offline / "bin/assize"
    refused = project.assize("plugin", "install", "b", "--signers", "s", code=2)
    assert_names(refused.err, "assize-plugin", "docs/install.md")
    project.assize("plugin", "check", "--json", project.write("assize-text.so", "no library"), code=1)
