"""Write pixels as a PNG file, with rows that are not filtered.

A chart is mostly runs of one colour, which compress best as they are. Pillow cannot be told so,
and takes five times as long to try each filter on each row.
"""

import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BITS, RGB = 8, 2
LEVEL = 3
INCHES_A_METRE = 1 / 0.0254


def write_png(image: Image.Image, dpi: float, path: Path) -> None:
    pixels = np.frombuffer(image.tobytes("raw", "RGB"), np.uint8).reshape(image.height, -1)
    rows = np.pad(pixels, [(0, 0), (1, 0)])  # A row starts with its filter's number, here 0.
    density = round(dpi * INCHES_A_METRE)
    chunks = [
        _chunk(b"IHDR", struct.pack(">IIBBxxx", image.width, image.height, BITS, RGB)),
        _chunk(b"tEXt", b"Software\0Matplotlib"),
        _chunk(b"pHYs", struct.pack(">II?", density, density, True)),
        _chunk(b"IDAT", zlib.compress(rows.data, LEVEL)),
        _chunk(b"IEND", b""),
    ]
    path.write_bytes(SIGNATURE + b"".join(chunks))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
