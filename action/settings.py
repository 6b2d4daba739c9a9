"""One use of the action: its checked inputs, and where it keeps its files."""

import json
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    name: str
    config: str
    judging_options: list[str]  # those that only `assize run` takes
    deciding_options: list[str]  # those that `assize verdict` takes too
    new_baseline: bool
    shard: str
    merge: bool
    comment: bool
    wheel: str
    wheel_key: str  # empty when a wheel is given

    @staticmethod
    def prepared() -> "Settings":
        return Settings(**json.loads(os.environ["ACTION_SETTINGS"]))

    @property
    def label(self) -> str:
        """A name has no dot, so no label is the start of another use's."""
        if self.shard:
            return f"{self.name}.shard-{self.shard.replace('/', '-of-')}"
        return f"{self.name}.whole"

    @property
    def work(self) -> Path:
        """Outside the checkout, where a commit cannot put a store or a baseline of its own."""
        return Path(os.environ["RUNNER_TEMP"], "assize", self.label)

    @property
    def wheel_folder(self) -> Path:
        return self.work.parent / self.wheel_key

    @property
    def package(self) -> Path:
        return self.work / "package"

    @property
    def store(self) -> Path:
        return self.work / "store/evidence.db"

    @property
    def shards(self) -> Path:
        return self.work / "shards"

    @property
    def baseline(self) -> Path:
        return self.work / "baseline"

    @property
    def run(self) -> Path:
        return self.work / "run"
