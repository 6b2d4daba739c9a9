"""Python's values as JSON."""

import json
import sys
from collections.abc import Mapping
from typing import Any


def is_a(value: object, module: str, *types: str) -> bool:
    """Imports nothing: no value is of a library that has not been loaded."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in types))


def plain(value: Any) -> Any:
    """A value that JSON lacks. One of an unknown type is refused, since a judge would be shown its repr()."""
    if "pandas" in sys.modules and (value is sys.modules["pandas"].NA or value is sys.modules["pandas"].NaT):
        return None
    if is_a(value, "numpy", "datetime64", "timedelta64"):
        return None if value != value else str(value)
    if is_a(value, "numpy", "floating"):
        return float(str(value))  # as a double, the float32 0.7 is below 0.7
    if is_a(value, "numpy", "ndarray") and value.dtype.kind in "mM":
        return list(value)  # tolist() would give counts of nanoseconds
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode()
    if is_a(value, "enum", "Enum"):
        return value.value
    if hasattr(value, "model_dump"):  # as the providers' SDKs give their messages
        return value.model_dump(mode="json")
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if any(is_a(value, *kind) for kind in _WRITTEN_AS_TEXT):
        return str(value)
    raise TypeError(f"a {type(value).__name__} has no form in JSON")


_WRITTEN_AS_TEXT = [("decimal", "Decimal"), ("uuid", "UUID"), ("pathlib", "PurePath"), ("datetime", "timedelta")]

to_json = json.JSONEncoder(default=plain, separators=(",", ":")).encode
