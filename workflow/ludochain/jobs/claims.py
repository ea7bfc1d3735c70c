"""The study's tables to the verdict on each of its claims."""

from ludochain.pipeline.atomic import atomically
from ludochain.tables.frames import conformed
from ludochain.tables.storage import write_frame


def main(order: str, output: str) -> None:
    with atomically(output) as path:
        write_frame(path, "claims", conformed("claims"))
