"""The hooks' error boundary: a failure is logged, costs only its own step, and is shown to the user once."""

from __future__ import annotations

from recall.store import faults
from recall.store.project import Project


class Boundary:
    """A context manager that can be entered once for each step."""

    def __init__(self, folder: str, project: Project | None = None) -> None:
        self.project = project
        self._folder = folder
        self._unlogged: list[str] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _trace: object) -> bool:
        if isinstance(error, Exception) and not faults.log_error(self._paths(), error):
            self._unlogged.append(faults.describe(error))
        return isinstance(error, Exception)

    def tell_once(self, message: str) -> None:
        if not faults.log(self._paths(), message, is_error=False):
            self._unlogged.append(message)

    def notices(self) -> list[str]:
        return [f"Recall: {message}" for message in dict.fromkeys(faults.take_untold(self._paths()) + self._unlogged)]

    def _paths(self) -> list[str]:
        return faults.log_paths(self._folder, self.project)
