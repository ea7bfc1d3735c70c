"""PRISM's explicit files: `.tra` for transitions, and beside it `.lab` for labels, `.sta` for
states, and `.srew` and `.trew` for rewards. Several rewards are numbered, as in `game2.trew`.

A line of `.tra` is `state target probability` in a chain, and otherwise `state choice target
probability`, perhaps with an action. In the row form it is `state probability:target ...`.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import file_digest
from io import StringIO
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ludochain.arrays import Flags, Floats, Ints
from ludochain.config import limits
from ludochain.config.source import read_text, shown, under
from ludochain.model.formats.explicit import (
    Explicit,
    check_declared,
    flags,
    real,
    unreadable,
)
from ludochain.model.rows import offsets

REWARD_NAME = re.compile(r'^# Reward structure:? "(.+)"', re.IGNORECASE | re.MULTILINE)
#: Our files of rewards, which have comments in any case, vouch for the two that have none.
MARK = "# Exported by ludochain, with the transitions and labels whose SHA-256 digests are "


def companions(path: Path) -> list[Path]:
    """The files beside a `.tra` file that belong to it."""
    own = re.compile(rf"{re.escape(path.stem)}(?:\.lab|\.sta|(\d*)\.[st]rew)")
    return [
        other
        for other in sorted(path.parent.iterdir())
        if (found := own.fullmatch(other.name))
        and not (found[1] and other.with_suffix(".tra").exists())
    ]


def read(path: Path) -> Explicit:
    model = _transitions(read_text(path, limits.MODEL_BYTES))
    model.check()
    rewards = defaultdict[str, Floats](lambda: np.zeros(len(model.target)))
    for other in companions(path):
        content = read_text(other, limits.MODEL_BYTES)
        with under(other.name):
            if other.suffix == ".lab":
                labels = _labels(content, model.size)
                initial = np.flatnonzero(labels["init"]) if "init" in labels else model.initial
                model = replace(model, labels=labels, initial=initial)
            elif other.suffix == ".sta":
                model = replace(model, names=_names(content, model.size))
            else:
                named = REWARD_NAME.search(content)
                name = named[1] if named else f"reward{other.stem.removeprefix(path.stem)}"
                amounts = _state_rewards if other.suffix == ".srew" else _branch_rewards
                rewards[name] += amounts(content, model)
    return replace(model, rewards=dict(rewards))


def _each_line(content: str, expected: str, read: Callable[[str, str], object]) -> str:
    """Call `read` with the first line and each later one, and return the first."""
    first = ""
    for number, line in enumerate(map(str.strip, StringIO(content)), start=1):
        if line and line[0] != "#":
            try:
                read(first, line) if first else (first := line)
            except (ValueError, LookupError, ArithmeticError):
                raise unreadable(number, line, expected) from None
    return first


def _entries(content: str) -> tuple[int, Ints, Floats, list[str]]:
    """The number of states; then a row (state, choice, target), a value and an action for each."""
    header = re.search(r"(?m)^[ \t]*[^#\s].*", content)
    if not header or not re.fullmatch(r"\s*[0-9]{1,20}(\s+[0-9]{1,20}){1,2}\s*", header[0]):
        raise ValueError(
            "it does not begin with the numbers of states and transitions, as PRISM's files do. "
            "Storm's .tra is another format: export that model as DRN or UMB."
        )
    size, *choices, declared = map(int, header[0].split())
    check_declared(size, declared)
    keys, values, actions, rows = array("q"), array("d"), list[str](), Counter[str]()

    def add(_: str, line: str) -> None:
        state, *rest = line.split()
        if ":" in rest[0]:
            action = "" if ":" in rest[-1] else rest.pop()
            for value, target in (pair.split(":") for pair in rest):
                keys.extend((int(state), rows[state], int(target)))
                values.append(real(value))
                actions.append(action)
            rows[state] += 1
        else:
            choice, target, value, *named = rest if choices else ["0", *rest]
            keys.extend((int(state), int(choice), int(target)))
            values.append(real(value))
            actions.append(named[0] if named else "")

    _each_line(content, f"a state, {'a choice, ' * len(choices)}a target and a number", add)
    if len(values) != declared:
        raise ValueError(f"it declares {declared:,} transitions, but lists {len(values):,}.")
    table = np.reshape(keys, (-1, 3)).astype(np.int64)
    if ((table < 0) | (table >= [size, limits.MODEL_BRANCHES, size])).any():
        raise ValueError(f"a state or a choice is out of range: there are {size:,} states, from 0.")
    return size, table, np.asarray(values), actions


def _transitions(content: str) -> Explicit:
    size, table, probability, actions = _entries(content)
    order = np.lexsort(table.T[::-1])
    state, choice, target = table[order].T
    first = np.flatnonzero(np.diff(state, prepend=-1) | np.diff(choice, prepend=-1))
    return Explicit(
        offsets(state[first], size),
        np.append(first, len(target)),
        target,
        probability[order],
        np.zeros(1, np.int64),
        actions=[actions[i] for i in order[first].tolist()],
    )


def _labels(content: str, size: int) -> dict[str, Flags]:
    holders = defaultdict[str, list[int]](list)

    def add(_: str, line: str) -> None:
        state, indices = line.split(":")
        for index in indices.split():
            holders[index].append(_state(state, size))

    declared = dict(re.findall(r'(\d+)="([^"]*)"', _each_line(content, "a state's labels", add)))
    if not declared or holders.keys() - declared:
        raise ValueError('its first line must number every label, as in 0="init" 1="goal".')
    return {name: flags(holders[index], size) for index, name in declared.items()}


def _names(content: str, size: int) -> list[str]:
    names = [str(state) for state in range(size)]

    def add(variables: str, line: str) -> None:
        state, values = line.split(":")
        pairs = zip(*(part.strip("() ").split(",") for part in (variables, values)), strict=True)
        names[_state(state, size)] = " & ".join(f"{name}={value}" for name, value in pairs)

    _each_line(content, "a state with a value for each variable", add)
    return names


def _state(written: str, size: int) -> int:
    if not 0 <= (state := int(written)) < size:
        raise ValueError
    return state


def _state_rewards(content: str, model: Explicit) -> Floats:
    amounts, listed = np.zeros(model.size), []

    def add(_: str, line: str) -> None:
        state, amount = line.split()
        amounts[_state(state, model.size)] = real(amount)
        listed.append(state)

    header = _each_line(content, "a state and its reward", add)
    if header.split() != [str(model.size), str(len(listed))]:
        raise ValueError(
            f"it begins {shown(header)}, but has {len(listed):,} rewards for {model.size:,} states."
        )
    return amounts[model.branch_state]


def _branch_rewards(content: str, model: Explicit) -> Floats:
    size, table, values, _ = _entries(content)
    if size != model.size:
        raise ValueError(f"it is for {size:,} states, but the model has {model.size:,}.")
    state, local, target = table.T
    choice = model.state_choices[state] + local
    given = choice * size + target
    known = model.branch_choice.astype(np.int64) * size + model.target
    if not (np.isin(given, known) & (choice < model.state_choices[state + 1])).all():
        raise ValueError("it gives a reward to a transition that the model does not have.")
    branches, index = np.unique(known, return_inverse=True)
    return np.bincount(np.searchsorted(branches, given), values, len(branches)).astype(np.float64)[
        index
    ]


def write(model: Explicit, path: Path) -> list[Path]:
    numbers = [""] if len(model.rewards) == 1 else range(1, len(model.rewards) + 1)
    labels = path.with_suffix(".lab")
    rewards = [path.with_name(f"{path.stem}{n}.trew") for n in numbers]
    if strays := [other.name for other in companions(path) if other not in (labels, *rewards)]:
        raise ValueError(f"{', '.join(strays)} would be read as part of it. Choose another name.")
    for each in rewards:
        if each.stem != path.stem and (owner := each.with_suffix(".tra")).exists():
            raise ValueError(f"{each.name} is a name of {owner.name}'s. Choose another name.")
    _write_lines(path, _lines(model, model.probability))
    _write_lines(labels, _label_lines(model))
    mark = f"{MARK}{_digest(path)} {_digest(labels)}\n"
    for each, (name, amounts) in zip(rewards, model.rewards.items(), strict=True):
        heading = f'# Reward structure "{name}"\n# Transition rewards\n{mark}'
        _write_lines(each, chain([heading], _lines(model, amounts, are_rewards=True)))
    return [path, labels, *rewards]


def exported_files(path: Path) -> list[Path]:
    found, digests = [], set[str]()
    for other in filter(Path.is_file, companions(path)):
        with other.open(encoding="utf-8", errors="replace") as file:
            marks = [line for line in islice(file, 3) if line.startswith(MARK)]
        if marks:
            found.append(other)
            digests.update(marks[0].split())
    unmarked = filter(Path.is_file, (path, path.with_suffix(".lab")))
    return found + [each for each in unmarked if _digest(each) in digests]


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _lines(model: Explicit, values: Floats, are_rewards: bool = False) -> Iterator[str]:
    kept, choices = np.flatnonzero(values), model.has_choices
    state, choice = model.branch_state[kept], model.branch_choice[kept]
    yield f"{model.size} {f'{len(model.choice_state)} ' * choices}{len(kept)}\n"
    local = [choice - model.state_choices[state]] * choices
    columns = [
        map(str, column.tolist()) for column in (state, *local, model.target[kept], values[kept])
    ]
    if choices and model.actions and not are_rewards:
        columns.append(map(model.actions.__getitem__, choice.tolist()))
    yield from (" ".join(cells).rstrip() + "\n" for cells in zip(*columns, strict=True))


def _label_lines(model: Explicit) -> Iterable[str]:
    # PRISM's own two labels come first.
    labels = {"init": flags(model.initial, model.size), "deadlock": flags([], model.size)}
    labels |= model.labels
    yield " ".join(f'{index}="{name}"' for index, name in enumerate(labels)) + "\n"
    table = np.column_stack([*labels.values()])
    for state in np.flatnonzero(table.any(axis=1)):
        yield f"{state}: {' '.join(map(str, np.flatnonzero(table[state])))}\n"
