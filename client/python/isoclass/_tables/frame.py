"""What every kind of user's table has in common."""

from abc import ABC, abstractmethod
from typing import Any

from isoclass._column import Array, Column, Kind, RowIds
from isoclass._tables.storage import Storage
from isoclass.report import Role


class Cells(ABC):
    """One column of a user's table. What its methods return is for its own Frame to build from."""

    kind: Kind

    @abstractmethod
    def encode(self, name: str, role: Role) -> Column:
        """The column as the core stores it, without a copy where it already is."""

    @abstractmethod
    def take(self, rows: RowIds) -> Any:
        """The cells of `rows`, with the column's type."""

    @abstractmethod
    def decode(self, real: Column, made: Column, parents: RowIds) -> Any:
        """The cells of `made`, which the core made from `real`, with the column's type."""


class Frame(ABC):
    """A user's table, for the length of one call."""

    storage = Storage()

    def __init__(self, names: list[str], cells: list[Cells], rows: int) -> None:
        self.names = names
        self.cells = cells
        self.rows = rows

    def reserve(self, rows: int) -> dict[int, Array]:
        """Where some columns of the result should be written, by position, to spare a copy."""
        return {}

    @abstractmethod
    def build(self, columns: list[Any], parents: RowIds) -> Any:
        """The result, of the same type as the table."""
