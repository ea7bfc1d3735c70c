"""Columns of whole numbers with a header, packed as text that a web page can unpack.

The text is base64 of a zlib stream. That holds the length of a JSON header in four bytes, the
header, and then the columns: each as all its lowest bytes, then all its next bytes, and so on.
"""

import base64
import json
import zlib
from typing import Any

import numpy as np

from ludochain.arrays import Array, Ints

#: The default takes two thirds longer, for 3% fewer bytes.
LEVEL = 4


class PackedColumns:
    def __init__(self, widths: Ints) -> None:
        """`widths` is each node's number of transitions, and is the first column."""
        self._listed: list[dict[str, Any]] = []
        self._levels: dict[str, list[str]] = {}
        self._bytes: list[bytes] = []
        self._widths = widths
        self.add("width", widths)

    def levelled(self, name: str, numbers: Array) -> Ints:
        """Each number's index among the different ones, which go in the header."""
        levels = np.unique(numbers)
        self._levels[name] = [str(level).replace("inf", "Infinity") for level in levels]
        return np.asarray(levels.searchsorted(numbers))

    def add(self, name: str, numbers: Array, by_difference: bool = False) -> None:
        """`by_difference` is for a column by transition that changes little from node to node."""
        column = np.array(numbers, "<i4")
        if by_difference:
            column[1:] -= column[self._in_node_before()[1:]]
        # The sign goes in the lowest bit, so that small negative numbers are short too.
        signs = column >> 31
        column <<= 1
        column ^= signs
        size = (int(column.view("<u4").max(initial=0)).bit_length() + 7) // 8
        self._listed.append(
            {"name": name, "length": len(column), "size": size, "byDifference": by_difference}
        )
        self._bytes.append(column.view(np.uint8).reshape(-1, 4)[:, :size].T.tobytes())

    def _in_node_before(self) -> Ints:
        """For each transition but the first, the one in the same place in the node before."""
        widths_before = np.append(1, self._widths[:-1]).clip(1).astype(np.int32)
        back = np.repeat(widths_before, self._widths)
        return np.arange(len(back), dtype=np.int32) - back

    def packed(self, header: dict[str, Any]) -> str:
        header = header | {"columns": self._listed, "levels": self._levels}
        text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
        stream = zlib.compressobj(LEVEL)
        pieces = len(text).to_bytes(4, "little"), text, *self._bytes
        return base64.b64encode(b"".join([*map(stream.compress, pieces), stream.flush()])).decode()
