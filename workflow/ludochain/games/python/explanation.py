"""A user's rules in sentences, from their docstrings and their parameters."""

import ast
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ludochain.config.values import word
from ludochain.policies.words import setting_in_words, spaced

QUOTED = re.compile(r"`(\w+)`")


def in_the_authors_words(source: str, parameters: Mapping[str, Any]) -> list[str]:
    """The paragraphs of the rules' docstring, and those of `start` and `step` on a parameter.

    A parameter that is named in backticks gets its value.
    """

    def with_value(found: re.Match[str]) -> str:
        if (key := word(found[1])) not in parameters:
            return found[1]
        name = f"“{spaced(key)}”" if "_" in key else key
        return f"{name} ({setting_in_words(parameters[key])})"

    general, of_functions = _paragraphs(source)
    on_parameters = [p for p in of_functions if parameters.keys() & map(word, QUOTED.findall(p))]
    return [QUOTED.sub(with_value, paragraph) for paragraph in (*general, *on_parameters)]


def parameters_in_words(parameters: Mapping[str, Any]) -> list[str]:
    """As in "Parameters: 2 players, goal 100, sudden death off"."""
    told = {key: f"{spaced(key)} {setting_in_words(value)}" for key, value in parameters.items()}
    if players := parameters.get("players"):
        told["players"] = f"{players} players" if players > 1 else "1 player"
    return [f"Parameters: {', '.join(told.values())}."] if told else []


@lru_cache(maxsize=16)
def _paragraphs(source: str) -> tuple[list[str], list[str]]:
    """Those of the module's docstring, and those of its two functions'. Each is on one line."""
    module = ast.parse(source)
    functions = [
        node
        for node in module.body
        if isinstance(node, ast.FunctionDef) and node.name in ("start", "step")
    ]

    def paragraphs(node: ast.Module | ast.FunctionDef) -> list[str]:
        parts = re.split(r"\n\s*\n", ast.get_docstring(node) or "")
        lines = (" ".join(part.split()) for part in parts if part.strip())
        return ["".join(filter(str.isprintable, line)) for line in lines]

    return paragraphs(module), [each for node in functions for each in paragraphs(node)]
