"""What has been found about one variant, on its way into the tables."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

#: Some rows of a table, by column. Each column is a scalar or an array, all of one length.
Block = dict[str, Any]


@dataclass
class _Deferred:
    quantity: str
    find: Callable[[], list[Block]]


@dataclass
class Findings:
    #: False for the points of a sweep, which skip the tables that are only there for figures.
    detailed: bool = True
    _tables: defaultdict[str, list[Block | _Deferred]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _postponed: tuple[Collection[str], Callable[[], None]] | None = None

    def add(self, table: str, *blocks: Block) -> None:
        self._tables[table] += blocks

    def defer(self, table: str, quantity: str, find: Callable[[], list[Block]]) -> None:
        """Keep a quantity's place, and find it when it is first asked for."""
        self._tables[table].append(_Deferred(quantity, find))

    def postpone(self, tables: Collection[str], make_room: Callable[[], None]) -> None:
        """Have `complete` find these tables last, and first free what only the others needed."""
        self._postponed = tables, make_room

    def note(self, topic: str, text: str) -> None:
        """A sentence for the reader: why a value is missing, or where a game gets stuck."""
        self.add("notes", {"topic": topic, "note": text})

    def blocks(self, table: str, quantity: str | None = None) -> list[Block]:
        """A table's rows, or one quantity's. Any quantity may leave a note, so those need all."""
        if table == "notes":
            self.complete()
        self._find(table, quantity)
        return [block for block in self.so_far(table) if quantity in (None, block.get("quantity"))]

    def so_far(self, table: str) -> list[Block]:
        """A table's rows, without finding any that were deferred."""
        return [each for each in self._tables.get(table, ()) if isinstance(each, dict)]

    def quantities(self, table: str) -> list[str]:
        """Those that a table has, or may have once they are found."""
        every = self._tables.get(table, ())
        return [each["quantity"] if isinstance(each, dict) else each.quantity for each in every]

    def complete(self) -> list[str]:
        """Find all that was deferred. Gives the tables that have rows."""
        if self._postponed:
            last, make_room = self._postponed
            for table in [table for table in self._tables if table not in last]:
                self._find(table, None)
            make_room()
            self._postponed = None
        for table in list(self._tables):
            self._find(table, None)
        return [table for table, blocks in self._tables.items() if blocks]

    def _find(self, table: str, quantity: str | None) -> None:
        if table != "notes" and table in self._tables:
            found: list[Block | _Deferred] = []
            for each in self._tables[table]:
                wanted = isinstance(each, _Deferred) and quantity in (None, each.quantity)
                found += each.find() if isinstance(each, _Deferred) and wanted else [each]
            self._tables[table] = found
