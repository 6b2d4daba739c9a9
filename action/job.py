"""What one CI job judges, and where it keeps its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

SETUP_ERROR = 2
PUBLIC = "Nearly anyone can read a public repository's logs and reports, which hold the text of your cases."


class SetupError(Exception):
    """Ends the job with SETUP_ERROR."""


@dataclass(frozen=True, kw_only=True)
class Job:
    config: str
    judging_options: list[str]  # those that only `assize run` takes
    deciding_options: list[str]  # those that `assize verdict` takes too
    new_baseline: bool
    shard: str = ""
    merge: bool = False
    work: Path  # outside the checkout, where a commit cannot put a baseline of its own
    store_folder: Path  # the store has its log and its batches beside it
    run: Path

    @property
    def store(self) -> Path:
        return self.store_folder / "evidence.db"

    @property
    def package(self) -> Path:
        return self.work / "package"

    @property
    def shards(self) -> Path:
        return self.work / "shards"

    @property
    def baseline(self) -> Path:
        return self.work / "baseline"


def split_options(words: Iterable[str]) -> tuple[list[str], list[str]]:
    """The options for judging, and those for deciding."""
    judging: list[str] = []
    deciding: list[str] = []
    group = judging
    for word in words:
        option = word.partition("=")[0]
        if option in ("--baseline", "--config", "--out", "--shard", "--store"):
            raise SetupError(f"Remove {option} from the arguments: the job decides it. See docs/ci.md.")
        if option.startswith("--"):
            group = deciding if option in ("--allow-synthetic", "--audit", "--review") else judging
        group.append(word)
    return judging, deciding
