"""A page of the command's, for a file or a notebook."""

from collections.abc import Callable
from pathlib import Path

from ._cases import AnyPath

# A notebook keeps each output in its own file, and opens slowly past some such size.
_MOST_BYTES_SHOWN = 20_000_000


class Report:
    """One HTML page that needs no network."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        self._read = read

    @property
    def html(self) -> str:
        return self._read().decode()

    def save(self, path: AnyPath) -> None:
        Path(path).expanduser().write_bytes(self._read())

    def _repr_html_(self) -> str:
        from html import escape

        page = self._read()
        if len(page) > _MOST_BYTES_SHOWN:
            size = f"{len(page) / 1e6:.0f} MB"
            return f"<p>At {size} the report is too large for a notebook. Use <code>.report.save(path)</code>.</p>"
        # Without allow-same-origin, the page cannot reach the notebook or its kernel.
        return (
            '<iframe title="Assize report" sandbox="allow-scripts" style="width: 100%; height: 40rem; border: 0" '
            f'srcdoc="{escape(page.decode())}"></iframe>'
        )
