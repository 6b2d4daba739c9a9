"""Lints the scripts of the HTML pages: lint_pages.py DENO.

A page's scripts share one scope, so they are linted joined, as tools/reports/pages.cpp joins them.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

PAGES = Path("tools/reports/pages")

# What the browser and the embedded libraries define, beyond what Deno knows.
GLOBALS = {"document", "history", "scrollTo", "scrollY", "HTMLTextAreaElement", "NodeFilter", "Range", "Diff", "marked"}


class Line(NamedTuple):
    file: Path
    number: int
    text: str


class Finding(NamedTuple):
    line: Line
    rule: str
    message: str


def lines_of(prefixes: list[str]) -> list[Line]:
    scripts = sorted(PAGES.rglob("*.js"))
    files = [file for prefix in prefixes for file in scripts if str(file.relative_to(PAGES)).startswith(prefix)]
    return [Line(file, *numbered) for file in files for numbered in enumerate(file.read_text().split("\n"), 1)]


def findings_in(lines: list[Line], deno: str) -> set[Finding]:
    with tempfile.NamedTemporaryFile("w", suffix=".js") as page:
        page.write("\n".join(line.text for line in lines))
        page.flush()
        command = [deno, "lint", "--json", "--no-config", "--rules-include=no-undef", page.name]
        printed = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"})
    report = json.loads(printed.stdout)
    if report["errors"]:
        sys.exit(f"The page that ends with {lines[-1].file} does not parse: {report['errors'][0]['message']}")
    return {
        Finding(lines[one["range"]["start"]["line"] - 1], one["code"], one["message"])
        for one in report["diagnostics"]
        if one["message"].removesuffix(" is not defined") not in GLOBALS
    }


def main(deno: str) -> int:
    sources = json.loads((PAGES / "sources.json").read_text())
    pages = [lines_of(sources["common"] + own) for own in sources["pages"].values()]
    pages_with = Counter(file for lines in pages for file in {line.file for line in lines})
    findings = Counter(finding for lines in pages for finding in findings_in(lines, deno))
    faults = [f"{file}: no page in sources.json has it" for file in PAGES.rglob("*.js") if file not in pages_with]
    faults += [
        f"{line.file}:{line.number}: {message} ({rule})"
        for (line, rule, message), count in sorted(findings.items())
        # A shared script's function is in use if any page uses it.
        if rule != "no-unused-vars" or count == pages_with[line.file]
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
