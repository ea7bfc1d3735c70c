"""YAML and JSON, read with every scalar left as text.

YAML's usual guesses at types cause surprises: `no` is false, `010` is eight and `3:22` is 202.
So nothing is guessed here. Each value is converted later, to the type of the key that it is under.
Tags are ignored, so nothing in a file is ever run.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ludochain.config import limits
from ludochain.config.source import read_text, shown

NULLS = {"", "~", "null", "Null", "NULL", "None"}
FENCES = re.compile(r"\A(\s*)```\w*|^```\s*\Z", re.MULTILINE)
PAIR_WITHOUT_SPACE = re.compile(r"([^:\s]+)\s*:(\S.*)")


class Entries(dict[str, Any]):
    """A mapping that remembers its repeated keys, so that they can be reported as faults."""

    def __init__(self) -> None:
        super().__init__()
        self.repeats: list[tuple[str, Any]] = []


class Unquoted(str):
    """Text that was written without quotes, and so may be meant as a number."""

    __slots__ = ()


def read_document(path: Path) -> Any:
    return parse(read_text(path))


def written_document(keys: dict[str, Any]) -> str:
    """JSON data as YAML, with short lists on one line and text of several lines as a block."""

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

        def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> Any:
            return super().represent_mapping(tag, mapping, False if mapping is keys else None)

    return yaml.dump(
        keys, None, Dumper, allow_unicode=True, sort_keys=False, default_flow_style=None
    )


def parse(text: str) -> Any:
    """Nested lists and `Entries` of text and None."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    # The lines are left empty, so that faults keep their line numbers.
    text = FENCES.sub(r"\1", text)
    if re.match(r"(?:\s*//.*\n)*\s*\{", text):
        text = re.sub(r"(?m)^[ \t]*//.*", "", text)  # comments in JSON
    try:
        return _Builder(yaml.parse(text, yaml.CBaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        raise ValueError(_syntax_fault(error, text)) from None
    except yaml.YAMLError:
        raise ValueError("this is not plain text. Save it again as UTF-8.") from None


def _syntax_fault(error: yaml.MarkedYAMLError, text: str) -> str:
    marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
    lines = text.split("\n")
    nearby = "\n".join(lines[max(0, marks[0].line - 1) : marks[-1].line + 1])
    hint = ""
    if re.search(r"^ *\t", nearby, re.MULTILINE):
        hint = " Indent with spaces, not tabs."
    elif re.search(r"^ *\w+:\S", nearby, re.MULTILINE):
        hint = " Put a space after each colon."
    at = min(marks[-1].line, len(lines) - 1)
    return f"line {at + 1}, {shown(lines[at])}, is not valid YAML: {error.problem}.{hint}"


class _Builder:
    """Builds values from the parser's events, within the limits on depth and size."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0

    def document(self) -> Any:
        documents = [
            self.value(next(self.events), depth=0)
            for event in self.events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        filled = [document for document in documents if document is not None]
        if len(filled) != 1:
            raise ValueError(
                "the file holds several documents." if filled else "the file is empty."
            )
        return filled[0]

    def value(self, event: Any, depth: int) -> Any:
        if depth > limits.NESTING:
            raise ValueError(f"{_line(event)}: nested past the limit of {limits.NESTING} levels.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ValueError(f"{_line(event)}: *{event.anchor} refers to nothing above it.")
            value, size = self.anchors[event.anchor]
            self.grow(size)
            return value
        before = self.size
        self.grow(1)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            if not event.style:
                value = None if value in NULLS else Unquoted(value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def mapping(self, depth: int) -> Entries:
        entries, inherited = Entries(), []
        for event in self.until(yaml.MappingEndEvent):
            key, value = self.value(event, depth), self.value(next(self.events), depth)
            key = getattr(event, "value", key)
            if not isinstance(key, str):
                raise ValueError(f"{_line(event)}: {shown(key)} cannot be a key.")
            if value is None and (pair := PAIR_WITHOUT_SPACE.fullmatch(key)):
                key, value = pair[1], None if pair[2] in NULLS else pair[2].strip("'\"")
            if key == "<<":
                inherited += value if isinstance(value, list) else [value]
            elif key in entries:
                entries.repeats.append((key, value))
            else:
                entries[key] = value
        for parent in inherited:
            if not isinstance(parent, Entries):
                raise ValueError(f'"<<" must bring in a mapping, not {shown(parent)}.')
            entries.repeats += [pair for pair in parent.repeats if pair[0] not in entries]
            entries.update({key: value for key, value in parent.items() if key not in entries})
        return entries

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > limits.VALUES:
            raise ValueError(f"over the limit of {limits.VALUES:,} values, with aliases expanded.")


def _line(event: Any) -> str:
    return f"line {event.start_mark.line + 1}"
