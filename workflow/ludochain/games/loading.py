"""From a name, a path or a mapping, and any overrides, to a resolved game.

Game files, studies and the Python functions all come through here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from ludochain.config.documents import read_document
from ludochain.config.source import Source, shown, under, unknown
from ludochain.config.values import entries, one_of, word
from ludochain.errors import InputError
from ludochain.games.game import Game
from ludochain.games.kinds import KINDS
from ludochain.home import GAMES
from ludochain.model.formats.compression import uncompressed

#: A bundled name, a path, the keys themselves, or an object that `Game.keys_for` knows.
GameLike = str | PathLike[str] | Mapping[str, Any] | object


@dataclass(frozen=True)
class Draft:
    """A game's keys, not yet validated, since an override may still complete them."""

    kind: type[Game]
    keys: dict[str, Any]

    def layer(self, written: object, source: Source) -> dict[str, Any]:
        """The keys of a game file or of one override, in a form that can be merged."""
        return self.kind.tidy(self.kind.known_keys(written, source), source)

    def overridden(self, layer: dict[str, Any]) -> "Draft":
        return replace(self, keys=self.kind.overridden(self.keys, layer))

    def resolve(self, source: Source) -> Game | None:
        return self.kind.read(self.keys, source)


@cache
def bundled_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(GAMES.glob("*.yaml"))}


def locate(name: str | PathLike[str], folder: Path) -> Path:
    """A bundled game's file, or else the file at this path."""
    bundled = bundled_games()
    if isinstance(name, str) and (path := bundled.get(word(name).replace("_", "-"))):
        return path
    path = folder / Path(name).expanduser()
    if not path.suffix and len(Path(name).parts) == 1 and not path.is_file():
        raise ValueError(unknown("game", name, bundled))
    if ways := _ways_to_name(path):
        raise ValueError(
            "this is not a game file, but one that a game file can name. Write a .yaml file beside "
            f"it, and give that instead. It needs {'; or '.join(ways)}."
        )
    return path


def _ways_to_name(path: Path) -> list[str]:
    """The lines of a game file that would read this file, if its suffix is one of data."""
    suffix = uncompressed(path).suffix.lower()
    ways = [
        f'"kind: {name}" and "{key}: {path.name}" for {use}'
        for name, kind in KINDS.items()
        if suffix in kind.keys.file_suffixes
        for key, use in kind.keys.file_keys.items()
    ]
    return sorted(ways)


def default_name(game: GameLike) -> str:
    """The name of an experiment that is given none."""
    return Path(game).stem if isinstance(game, str | PathLike) else "game"


def open_game(game: object, source: Source) -> tuple[Draft, Source] | None:
    """A game's draft and the source for its faults. None if it cannot be read: see `source`."""
    if isinstance(game, Draft):
        return game, source
    path = None
    if isinstance(game, str | PathLike):
        with source.reading():
            path = locate(game, source.folder)
        if path is None:
            return None
        source = source.at(str(game), path.parent)
    with source.reading():
        return _draft(read_document(path) if path else game, source), source
    return None


def _draft(written: object, source: Source) -> Draft:
    if not isinstance(written, Mapping | str) or not written:
        raise ValueError(f'a game is a mapping, such as "squares: 100", not {shown(written)}.')
    named = [value for key, value in entries(written) if word(key) == "kind" and value]
    kind = one_of(KINDS, "kind")(named[0]) if named else _default_kind(written)
    empty = Draft(KINDS[kind].keys, {})
    return empty.overridden(empty.layer(written, source))


def _default_kind(written: object) -> str:
    """Raises `ValueError` if the keys are plainly those of another kind."""
    default, *others = KINDS
    given, own = [word(key) for key, _ in entries(written)], KINDS[default].keys
    if own.required_keys().intersection(given):
        return default
    for key in given:
        lines = [f'"kind: {name}"' for name in others if key in KINDS[name].keys.model_fields]
        if lines and key not in own.model_fields:
            raise ValueError(
                f'a game without a kind is a {default}, which has no key "{key}". Add the line '
                f"{' or '.join(lines)}."
            )
    return default


def as_keys(game: GameLike, keys: Mapping[str, Any]) -> tuple[GameLike, Mapping[str, Any]]:
    """A game and its overrides. A matrix, a function or a module becomes keys too."""
    for name, kind in KINDS.items():
        with under(kind=InputError):
            if every := kind.keys.keys_for(game, keys):
                overrides = {key: every.pop(key) for key in keys if key in every}
                return {"kind": name} | every, overrides
    return game, keys


def open_with(
    game: GameLike, overrides: Mapping[str, Any] | None, source: Source
) -> tuple[Draft, Source] | None:
    """Open a game, and apply overrides whose paths are relative to the source's folder."""
    if not (opened := open_game(game, source)):
        return None
    draft, place = opened
    return draft.overridden(draft.layer(overrides or {}, source.at(place.label))), place


def load(game: GameLike, overrides: Mapping[str, Any] | None = None) -> Game:
    """One resolved game. Raises `InputError` with every fault found."""
    source, resolved = Source("game"), None
    if opened := open_with(*as_keys(game, overrides or {}), source):
        draft, place = opened
        resolved = draft.resolve(place)
    return source.accepted(resolved)
