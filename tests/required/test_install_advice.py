"""Nothing tells users to install Assize from a package index: `assize` there is a stranger's, and ours is not there."""

import re

import pytest
from workspace import SOURCE

INSTALLER = r"\b(?:(?:pip[3x]?|uv|uv tool|poetry|pdm|pipenv|conda)\W{1,4}(?:install|add)|pipx run|uvx)\b"
# The name as a requirement: no part of a path, a file's name or a URL, and not followed by `@ URL`.
NAME = r"""(?<![\w./$=-])assize(?:[-_]judge)?(?:\[[\w,]*\])?(?![\w/\[-]|\.[\w*]|\s*@\s*\w+[+:])"""
# The command ends with its line, its code span or a shell's separator.
BY_NAME = re.compile(rf"{INSTALLER}[^\n`;&|#]*?{NAME}", re.IGNORECASE)


@pytest.mark.parametrize(
    "text",
    [
        "pip install assize",
        "Run `python -m pip install -U pandas 'assize-judge[pandas]>=0.1'`.",
        "Then pip3 install assize_judge.",
        '["pip", "install", "assize-judge"]',
        "uv add assize-judge",
        "uv tool install assize-judge==0.1",
        "uvx assize-judge@latest",
        "pipx run assize",
    ],
)
def test_a_name_is_noticed(text):
    assert BY_NAME.search(text)


@pytest.mark.parametrize(
    "text",
    [
        "pip install ./assize && assize run",
        "pip install assize_judge-*.whl",
        "`pip install '.[pandas]'` gives assize",
        "pip install git+https://example.com/team/assize.git",
        "pip install 'assize-judge[pandas] @ git+https://example.com/team/assize'",
    ],
)
def test_a_path_or_a_url_is_no_name(text):
    assert not BY_NAME.search(text)


def test_no_page_recipe_or_message_installs_by_name():
    folders = ("cmake", "docs", "examples", "host", "plugin-api", "plugins", "python", "scripts", "tools")
    paths = [*SOURCE.iterdir(), *(path for folder in folders for path in (SOURCE / folder).rglob("*"))]
    files = [path for path in paths if path.is_file()]
    assert {SOURCE / "README.md", SOURCE / "docs/recipes/gitlab-ci.yml", SOURCE / "tools/cli/main.cpp"} < set(files)
    texts = {file: file.read_text(errors="replace").replace("\\\n", " ") for file in files}
    assert {file: found for file, text in texts.items() if (found := BY_NAME.findall(text))} == {}
