"""What the tests of the SDK and of the packages share."""

import json
import subprocess

from workspace import SOURCE, case, scored


def shell(*command, **options):
    """Runs a program that must succeed, and returns its output."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
    return done.stdout


def quirky_plugin(folder, quirk="NONE", *flags):
    """Builds tests/sdk/quirky.c."""
    folder.mkdir(exist_ok=True)
    library = folder / "assize-quirky.so"
    source = SOURCE / "tests/sdk/quirky.c"
    shell("cc", "-shared", "-fPIC", f"-I{SOURCE}/plugin-api/include", f"-DQUIRK={quirk}", source, *flags, "-o", library)
    return library


def do_the_main_job(project, *launch, **options):
    """init, run, calibrate, approve and gate, with `launch` as the command that starts Assize."""

    def assize(*arguments):
        return json.loads(shell(*launch, *arguments, "--json", cwd=project.root, **options))

    assize("init", "starter")
    starter = assize("run", "--config", "starter/assize.toml")
    assert starter["verdict"] == "informational"
    assert all(metric["scored"] == metric["cases"] > 0 for metric in starter["metrics"].values())

    study = [case(f"s{number}", label=number % 2 == 0) for number in range(200)]
    release = [case(f"r{number}") for number in range(100)]
    script = [scored(row["id"], int(row.get("label", True))) for row in study + release]
    project.write("labels.jsonl", study)
    project.configure(project.scripted(script), release)
    assert assize("calibrate", "accuracy", "--labels", "labels.jsonl")["admitted"]
    assize("approve", "accuracy", "--approver", "release-owner", "--rationale", "It agrees.", "--threshold", "0.8")
    assert assize("run", "--allow-synthetic")["verdict"] == "pass"
