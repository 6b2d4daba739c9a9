"""One use of the action. The first step hands it to the others as JSON."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from job import Job


@dataclass(frozen=True, kw_only=True)
class Settings(Job):
    name: str
    comment: bool
    wheel: str
    wheel_key: str  # empty when a wheel is given

    @staticmethod
    def prepared() -> "Settings":
        values = json.loads(os.environ["ACTION_SETTINGS"])
        return Settings(**values | {name: Path(values[name]) for name in ("work", "store_folder", "run")})

    def as_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @property
    def wheel_folder(self) -> Path:
        return self.work.parent / self.wheel_key
