"""Resolved rules to chains."""

from collections.abc import Iterator

from ludochain.chains.chain import Built
from ludochain.games import stages
from ludochain.pipeline.store import read_rules, write_chains


def main(rules: str, output: str) -> None:
    def chains() -> Iterator[Built]:
        for variant in read_rules(rules):
            with variant.blamed():
                yield stages.build(variant.game)

    write_chains(output, chains())
