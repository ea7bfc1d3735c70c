"""The summary table to LaTeX macros."""

from pathlib import Path

from ludochain.pipeline.atomic import write_text
from ludochain.report.latex import macros
from ludochain.tables.storage import read_frame


def main(summary: str, output: str) -> None:
    tables = [Path(summary).parent]
    write_text(output, macros(read_frame("summary", tables), read_frame("by_seat", tables)))
