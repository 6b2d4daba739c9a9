"""The wheel that scripts/package makes of the build under test."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from provider import Certificate, Provider
from sdk import do_the_main_job, quirky_plugin, shell
from workspace import BUILD, SOURCE, assert_names, case

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="packaging needs Debian's tools")

EVERY_SYSTEM_HAS = re.compile(r"/(ld-linux[^/]*|lib(c|m|dl|pthread|resolv|rt|z|gcc_s|stdc\+\+)\.so\.\d+)$")
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("packages")
    shell(SOURCE / "scripts/package", BUILD, out)
    (made,) = out.glob("*.whl")
    return made


@pytest.fixture(scope="module")
def command(venv, wheel):
    shell(venv / "bin/python", "-m", "pip", "install", "--no-index", wheel)
    return venv / "bin/assize"


@pytest.fixture
def installed(project, command):
    """A project that uses the wheel's command, with no certificates named by the environment."""
    project.program = command
    project.env = {name: value for name, value in project.env.items() if not name.startswith(("SSL_", "OPENSSL_"))}
    return project


@pytest.fixture
def https(installed):
    """Gives the project a judge behind HTTPS, and returns the authority that signed its certificate."""
    certificate = Certificate(installed.root / "tls")
    with Provider(certificate=certificate) as provider:
        installed.configure(provider.judge(), [case("c")])
        yield certificate.authority


def test_one_wheel_of_this_version_serves_every_python_and_needs_no_other(project, wheel):
    version = project.assize("--version").out.split()[1]
    assert re.fullmatch(rf"assize_judge-{version}-py3-none-manylinux_\w+\.whl", wheel.name)
    assert f"{wheel.name}: OK" in shell("sha256sum", "--check", "SHA256SUMS", cwd=wheel.parent)
    with zipfile.ZipFile(wheel) as files:
        assert "assize/py.typed" in files.namelist()
        metadata = files.read(f"assize_judge-{version}.dist-info/METADATA").decode()
    assert all("extra ==" in need for need in re.findall(r"(?m)^Requires-Dist:.*", metadata))


def test_each_carried_library_has_its_licence(wheel):
    with zipfile.ZipFile(wheel) as files:
        names = files.namelist()
        (bill,) = (json.loads(files.read(name)) for name in names if name.endswith("auditwheel.cdx.json"))
    packages = {part["name"] for part in bill["components"] if part["purl"].startswith("pkg:deb/")}
    assert any("curl" in package for package in packages)
    notices = {f"assize/_native/share/doc/assize/third-party/{package}.txt" for package in packages | {"libexpat1"}}
    assert notices - set(names) == set()


def test_it_does_the_main_job_in_an_environment_that_is_not_activated(venv, command, use_installation):
    use_installation(command, venv / "bin/python")


def test_a_link_to_the_command_works_as_pipx_and_uv_make_one(project, venv, command, use_installation):
    (project.root / "assize").symlink_to(command)
    use_installation(project.root / "assize", venv / "bin/python")


def test_the_command_works_in_the_unpacked_wheel_that_uv_can_link_to(project, wheel):
    shutil.unpack_archive(wheel, project.root, "zip")
    (project.program,) = project.root.glob("*.data/scripts/assize")
    for program in (project.program, project.root / "assize/_native/bin/assize"):
        program.chmod(0o755)
    project.assize("init", "starter")


def test_a_copy_of_the_command_says_that_it_has_no_package(project, command):
    project.program = shutil.copy(command, project.root)
    assert_names(project.assize("--version", code=2).err, "package")


@pytest.mark.parametrize("variable", ["PYTHONUSERBASE", "PYTHONPATH"])
def test_it_installs_for_a_user_or_into_a_folder(project, venv, wheel, use_installation, variable):
    folder = project.root / "installed"
    where = ["--user"] if variable == "PYTHONUSERBASE" else ["--target", folder]
    python = os.path.realpath(sys.executable)
    env = os.environ | {variable: str(folder), "PIP_BREAK_SYSTEM_PACKAGES": "1"}
    shell(venv / "bin/python", "-m", "pip", "--python", python, "install", "--no-index", "-I", *where, wheel, env=env)
    # The version of another Python that shares this folder of commands.
    project.write("installed/lib/python3.0/site-packages/assize_judge-0.0.1.dist-info/RECORD", "")
    project.write("installed/lib/python3.0/site-packages/assize/_native/bin/assize", "#!/bin/false\n").chmod(0o755)
    use_installation(folder / "bin/assize", python, **{variable: str(folder)})


def test_a_gate_that_was_approved_with_a_source_build_holds(installed):
    do_the_main_job(installed, BUILD / "bin/assize", env=installed.env)
    assert installed.run("--allow-synthetic").json["verdict"] == "pass"


@pytest.mark.parametrize(
    "judge",
    [
        {"adapter": "fake"},
        {"adapter": "command", "command": ["true"]},
        {"adapter": "openai", "base_url": "http://127.0.0.1:1/v1", "model": "judge-1"},
        {"adapter": "anthropic", "base_url": "http://127.0.0.1:1", "model": "judge-1"},
    ],
    ids=lambda judge: judge["adapter"],
)
def test_its_plugins_have_the_fingerprints_of_a_source_build(project, venv, command, judge):
    def fingerprint(program, **variables):
        project.program = program
        return project.assize("explain", "accuracy", "--json", env=variables).json["fingerprint"]

    project.configure(judge, [case("c")])
    assert fingerprint(command) == fingerprint(BUILD / "bin/assize")
    # They count as Assize's own only in their own installation.
    (plugins,) = venv.glob("lib/*/site-packages/assize/_native/lib/assize/plugins")
    assert fingerprint(command) != fingerprint(BUILD / "bin/assize", ASSIZE_PLUGIN_PATH=str(plugins))


def test_it_loads_from_outside_only_what_every_system_has(installed, venv, https):
    env = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(installed.root / "loader"), "SSL_CERT_FILE": str(https)}
    assert installed.run(env=env).metric["scored"] == 1
    installed.assize("plugin", "list", env=env)
    installed.assize("plugin", "new", "acme", env=env)
    logs = "".join(log.read_text() for log in installed.root.glob("loader.*"))
    loaded = set(re.findall(r"calling init: (.+)", logs))
    assert all(any(name in path for path in loaded) for name in ("libcurl", "libarchive", "assize-anthropic"))
    assert {path for path in loaded if not path.startswith(str(venv)) and not EVERY_SYSTEM_HAS.search(path)} == set()


def test_a_plugin_that_uses_the_systems_openssl_passes_its_check(installed):
    plugin = quirky_plugin(installed.root / "plugin", "NONE", "-Wl,--no-as-needed", "-lssl", "-lcrypto")
    installed.assize("plugin", "check", plugin)


def test_a_command_judge_gets_the_environments_python_and_none_of_the_libraries(installed, venv):
    script = """env >variables; cat /proc/self/maps >libraries; echo '{"score": 1}'"""
    installed.configure({"adapter": "command", "command": ["sh", "-c", script]}, [case("c")])
    assert installed.run().metric["scored"] == 1
    assert str(venv) not in (installed.root / "libraries").read_text()
    variables = (installed.root / "variables").read_text().splitlines()
    assert [line for line in variables if str(venv) in line] == [f"ASSIZE_PYTHON={venv}/bin/python3"]

    installed.run("--refresh", env={"ASSIZE_PYTHON": "another"})
    assert "ASSIZE_PYTHON=another" in (installed.root / "variables").read_text().splitlines()


def test_a_function_judge_imports_the_package_though_the_environment_is_not_activated(installed):
    installed.write("judge.py", "import assize\n\n@assize.judge\ndef polite(output):\n    return True\n")
    installed.configure({"function": "judge.py"}, [case("c")], metrics__accuracy={"rubric": None})
    assert installed.run().metric["scored"] == 1


def test_pytest_finds_the_plugin(project, venv, command):
    (packages,) = venv.glob("lib/*/site-packages")
    env = project.env | {"PYTHONPATH": str(packages)}
    assert str(packages / "assize/pytest_plugin.py") in shell(sys.executable, "-m", "pytest", "-VV", env=env)


def on_another_distribution(project):
    """From now on, Assize sees the project's `etc` as /etc, and nothing in the folder of Debian's OpenSSL."""
    if subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    (project.root / "etc").mkdir(exist_ok=True)
    inside = 'mount -t tmpfs none /usr/lib/ssl && mount --bind etc /etc && exec "$0" "$@"'
    start = shlex.join([*OWN_MOUNTS, "sh", "-c", inside, str(project.program)])
    project.program = project.write("start", f'#!/bin/sh\nexec {start} "$@"\n')
    project.program.chmod(0o755)


@pytest.mark.parametrize(
    "place",
    [
        "etc/ssl/certs/ca-certificates.crt",
        "etc/pki/tls/certs/ca-bundle.crt",
        "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "etc/ssl/ca-bundle.pem",
        "etc/ssl/cert.pem",
        "etc/ssl/certs/HASH.0",
    ],
)
def test_https_finds_the_certificates_of_other_distributions(installed, https, place):
    on_another_distribution(installed)
    assert installed.run(code=3).lane["status"] == "stopped"
    digest = shell("openssl", "x509", "-hash", "-noout", "-in", https).strip()
    installed.write(place.replace("HASH", digest), https.read_bytes())
    assert installed.run().metric["scored"] == 1


def test_the_variables_take_the_place_of_the_systems_certificates(installed, https):
    on_another_distribution(installed)
    for folder in ("etc/ssl/certs", "ours"):
        installed.write(f"{folder}/ca-certificates.crt", https.read_bytes())
        shell("openssl", "rehash", installed.root / folder)
    installed.run(code=3, env={"SSL_CERT_FILE": "absent", "SSL_CERT_DIR": "absent"})
    for env in ({"SSL_CERT_FILE": str(https)}, {"SSL_CERT_DIR": f"absent:{installed.root}/ours"}):
        named = {"SSL_CERT_FILE": "absent", "SSL_CERT_DIR": "absent"} | env
        assert installed.run("--refresh", env=named).metric["scored"] == 1


def openssl_config(project, algorithms, tls=""):
    text = f"""openssl_conf = init
        config_diagnostics = 1
        [init]
        alg_section = algorithms
        ssl_conf = ssl
        [algorithms]
        {algorithms}
        [ssl]
        system_default = tls
        [tls]
        MinProtocol = TLSv1.2
        {tls}
    """
    return {"OPENSSL_CONF": str(project.write("openssl.cnf", text))}


@pytest.mark.parametrize(
    ("algorithms", "tls"),
    [("rh-allow-sha1-signatures = no", ""), ("", "Groups = *X25519MLKEM768:X25519")],
    ids=["Red Hat's", "a later one"],
)
def test_https_works_with_the_configuration_of_another_openssl(installed, https, algorithms, tls):
    env = openssl_config(installed, algorithms, tls) | {"SSL_CERT_FILE": str(https)}
    assert installed.run(env=env).metric["scored"] == 1


def test_a_demand_for_fips_is_refused_and_not_ignored(installed):
    installed.configure(cases=[case("c")])
    refused = installed.run(code=2, env=openssl_config(installed, "default_properties = fips=yes"))
    assert_names(refused.err, "OPENSSL_CONF")
