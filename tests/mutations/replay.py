"""Makes each slip of mutations.toml in this checkout, one at a time, and expects its test to fail.

Usage: python3 tests/mutations/replay.py BUILD [NAME...], where BUILD is a configured folder such as build/dev.
"""

import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent


def passes(build, test):
    target = "bare-installation" if test.endswith(".py") else f"test-{Path(test).name}"
    subprocess.run(["cmake", "--build", build, "-j2", "--target", target], check=True, stdout=subprocess.DEVNULL)
    ctest = ["ctest", "--test-dir", build, "--no-tests=error", "-R", f"^{test}$"]
    return subprocess.run(ctest, check=False, capture_output=True).returncode == 0


def outcome_of(build, file, right, wrong, test):
    path = HERE.parents[1] / file
    source = path.read_text()
    if source.count(right) != 1:
        return "out of date"
    try:
        path.write_text(source.replace(right, wrong))
        return "survived" if passes(build, test) else "caught"
    finally:
        path.write_text(source)


def main(build, *names):
    listed = tomllib.loads((HERE / "mutations.toml").read_text())
    chosen = {name: listed[name] for name in names or listed}
    for test in sorted({slip["test"] for slip in chosen.values()}):
        if not passes(build, test):
            sys.exit(f"{test} fails without any slip.")
    outcomes = set()
    for name, slip in chosen.items():
        outcomes.add(outcome := outcome_of(build, **slip))
        print(f"{outcome:12}{name}", flush=True)
    sys.exit(outcomes != {"caught"})


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
