"""The command's JSON, read by attribute or by key."""

from collections.abc import Iterator
from typing import Any, NoReturn

from ._process import Json


def _viewed(value: Any) -> Any:
    if isinstance(value, dict):
        return Members({name: _viewed(member) for name, member in value.items()})
    return [_viewed(item) for item in value] if isinstance(value, list) else value


class Members(dict[str, Any]):
    """An object inside a document."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}, only {', '.join(self)}") from None


class Fields:
    """Subclasses declare the types of their main members. Every member can be read."""

    _shown: tuple[str, ...] = ()

    def __init__(self, document: Json) -> None:
        self.json = document

    def __getitem__(self, name: str) -> Any:
        return _viewed(self.json[name])

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("json", ()):
            raise AttributeError(f"{type(self).__name__} has no {name!r}")
        return self[name]

    def __contains__(self, name: str) -> bool:
        return name in self.json

    def __iter__(self) -> Iterator[Any]:
        self._refuse("cannot be iterated")

    def __bool__(self) -> bool:
        # An object is true by default, so `assert result` would pass whatever it says.
        self._refuse("is neither true nor false")

    def _refuse(self, complaint: str) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} {complaint}. Use one of its members: {', '.join(self.json)}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def __repr__(self) -> str:
        members = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._shown or self.json)
        return f"{type(self).__name__}({members})"


def frame_of(rows: list[Json]) -> Any:
    """A nested member becomes a column such as `criteria.Tone`."""
    from importlib import import_module

    return import_module("pandas").json_normalize(rows)
