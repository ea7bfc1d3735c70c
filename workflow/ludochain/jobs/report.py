"""The tables and the figures to the report."""

from pathlib import Path

from ludochain.pipeline.atomic import read_json, write_text
from ludochain.report.page import page


def main(order: str, output: str) -> None:
    write_text(output, page(read_json(order), Path(output).parent))
