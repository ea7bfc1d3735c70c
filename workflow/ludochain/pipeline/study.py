"""A study, with every variant of every experiment resolved before any work starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ludochain.claims.formulas import require_comparable
from ludochain.claims.models import read_articles
from ludochain.config import limits
from ludochain.config.documents import read_document
from ludochain.config.names import checked_name, folder_for
from ludochain.config.source import MOST_FAULTS, Source, shown, unknown
from ludochain.config.study_keys import Compare, ExperimentKeys, StudyKeys, Style
from ludochain.config.sweeps import plotted, swept_values
from ludochain.config.values import TRUTHS, keyed, says_none, word
from ludochain.figures import catalogue
from ludochain.figures.figure import Figure
from ludochain.games.effort import Effort
from ludochain.games.game import Game
from ludochain.games.kinds import computation_of, presentation_of
from ludochain.games.loading import Draft, default_name, locate, open_game

BASE = "base"
SEEDS_TO_CONVERGE = 8
#: The keys of a study that take one value, which `--config` can give.
SETTINGS = "title", "seed", "scale", "min_job_seconds", "max_job_minutes"


@dataclass(frozen=True)
class PlannedVariant:
    name: str
    game: Game
    #: The options of one replicate.
    effort: dict[str, Any]
    #: The swept keys' values; empty for a named variant.
    point: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class PlannedExperiment:
    name: str
    title: str | None
    variants: list[PlannedVariant]
    #: 0 if it is not simulated.
    seeds: int
    compare: Compare | None
    figures: dict[str, Figure]

    @property
    def swept(self) -> bool:
        return bool(self.variants[0].point)


@dataclass(frozen=True)
class Study:
    title: str | None
    seed: int
    min_job_seconds: int
    max_job_minutes: int
    experiments: list[PlannedExperiment]
    claims: list[dict[str, Any]]
    warnings: list[str]
    style: Style


def read_study(name: str, overrides: Mapping[str, Any] | None = None) -> Study:
    """Read a study's file, a game's file or a bundled game. Raises `InputError`."""
    source, written = Source(name, Path()), None
    with source.reading():
        path = locate(name, Path())
        written = read_document(path)
    source.refuse_if_faulty()
    if is_study(written):
        source = source.at(name, path.parent)
        written = StudyKeys.known_keys(written, source)
    else:
        written = {"experiments": [{"game": name, "name": path.stem.lstrip(".")[:100]}]}
    keys = StudyKeys.read(written | StudyKeys.known_keys(overrides, source.at("--config")), source)
    experiments = list(_experiments(written.get("experiments"), keys.scale if keys else 1, source))
    for experiment in experiments:
        with source.reading(experiment.name):
            for variant in experiment.variants:
                variant.game.inputs()  # A game whose inputs cannot be known must not be cached.
    claims = [each.model_dump(mode="json") for each in read_articles(written.get("claims"), source)]
    source.refuse_if_faulty()
    assert keys
    warnings = list(dict.fromkeys(source.warnings))
    job_times = keys.min_job_seconds, keys.max_job_minutes
    return Study(keys.title, keys.seed, *job_times, experiments, claims, warnings, keys.style)


def is_study(written: object) -> bool:
    """Mistyped, a study's main key still shows what the file was meant to be."""
    if not isinstance(written, Mapping):
        return False
    keys = {word(key) for key in written}
    return "kind" not in keys and any(key.startswith("exper") or key == "claims" for key in keys)


def _experiments(written: object, scale: int, source: Source) -> Iterator[PlannedExperiment]:
    if written is None:
        return
    if not isinstance(written, list) or not written:
        source.fault('must be a list of at least one, each starting with "- ".', "experiments")
        return
    folders, room = set(), limits.VARIANTS
    for number, item in enumerate(written, start=1):
        place = source.at(f"{source.label}: experiment {number}")
        if keys := ExperimentKeys.read(item, place):
            with place.reading():
                name = checked_name(default_name(keys.game) if keys.name is None else keys.name)
                # Some file systems ignore letter case.
                if (folder := folder_for(name).casefold()) in folders:
                    raise ValueError(f"the name {shown(name)} is given twice.")
                folders.add(folder)
                if experiment := _experiment(name, keys, room, scale, source):
                    room -= len(experiment.variants)
                    yield experiment


def read_experiment(name: str, written: Mapping[str, Any], source: Source) -> PlannedExperiment:
    """One experiment outside any study. Raises `InputError`."""
    keys = ExperimentKeys.read(written, source)
    experiment = keys and _experiment(name, keys, limits.VARIANTS, 1, source)
    source.refuse_if_faulty()
    assert experiment
    return experiment


def _experiment(
    name: str, keys: ExperimentKeys, room: int, scale: int, source: Source
) -> PlannedExperiment | None:
    faults_before = len(source.faults)
    alone = keys.game == source.label or isinstance(keys.game, Draft)
    here = source if alone else source.at(f"{source.label}: {name}")
    effort = _effort(keys.simulate, here.at(f"{here.label}: simulate"))
    named, swept = _named(keys, here), _swept(keys, here)
    count = max(1, len(named)) * prod(map(len, swept.values()))
    if count > room:
        here.fault(f"{count:,} variants take the study over its limit of {limits.VARIANTS:,}.")
        return None
    if not (opened := open_game(keys.game, here)):
        return None
    variants = []
    for variant, draft, point in _drafts(opened[0], named, swept, here):
        place = here.at(f"{here.label}/{variant}") if named or swept else opened[1]
        if game := draft.resolve(place):
            with here.reading("simulate"):
                options = effort.for_game(game, scale) if effort else {}
                variants.append(PlannedVariant(variant, game, options, point))
            if len(source.warnings) < MOST_FAULTS:
                source.warnings.extend(f"{place.label}: {caution}" for caution in game.cautions())
        if len(source.faults) > MOST_FAULTS:
            break
    if len(source.faults) > faults_before:
        return None
    seeds = effort.seeds if effort else 0
    games = [variant.game for variant in variants]
    # Listing a game's quantities imports numpy, which planning otherwise does without.
    if keys.compare and keys.compare.by not in games[0].headline():
        with here.reading("compare"):
            declared = [key for game in games for key in computation_of(game).declared()]
            require_comparable(keys.compare.by, dict.fromkeys(declared), bool(swept))
    with here.reading("figures"):
        figures = _figures(keys.figures, games, bool(swept), seeds)
        return PlannedExperiment(name, keys.title, variants, seeds, keys.compare, figures)
    return None


def _figures(
    wanted: Sequence[str] | None, games: Sequence[Game], swept: bool, seeds: int
) -> dict[str, Figure]:
    """The figures that are wanted, or else all that apply, by name."""
    own = presentation_of(games[0]).figures([] if swept else games[1:])
    known = catalogue.by_name(own)
    if wanted is None and swept:
        wanted = [catalogue.sweep.name]
        if catalogue.options in own:
            wanted.append(catalogue.sweep_options.name)
    elif wanted is None:
        if len(games) > 1:
            own.append(catalogue.variants)
        if seeds >= SEEDS_TO_CONVERGE:
            own.append(catalogue.convergence)
        wanted = [figure.name for figure in own]
    names = [word(name).replace("_", "-") for name in wanted]
    if faults := [unknown("figure", name, known) for name in names if name not in known]:
        raise ValueError("\n".join(faults))
    return {name: known[name] for name in names}


def _effort(written: object, source: Source) -> Effort | None:
    if says_none(written):
        return None
    if isinstance(written, str) and word(written) in TRUTHS:
        return Effort() if TRUTHS[word(written)] else None
    return Effort.read(written, source)


def _named(keys: ExperimentKeys, source: Source) -> dict[str, Any]:
    with source.reading("variants"):
        return keyed(keys.variants, checked_name)
    return {}


def _swept(keys: ExperimentKeys, source: Source) -> dict[str, dict[str, Any]]:
    """The swept keys' values. The keys are sorted, so that their order changes no point's name."""
    swept = {}
    with source.reading("sweep"):
        for key, values in sorted(keyed(keys.sweep).items()):
            with source.reading(f"sweep: {key}"):
                swept[key] = swept_values(values)
    return swept


def _drafts(
    base: Draft, named: dict[str, Any], swept: dict[str, dict[str, Any]], source: Source
) -> Iterator[tuple[str, Draft, dict[str, Any]]]:
    """Each variant's name, keys and point."""
    place = source.at(f"{source.label}: sweep")
    axes = [
        [(key, label, base.layer({key: value}, place)) for label, value in values.items()]
        for key, values in swept.items()
    ]
    for name, override in (named or {BASE: {}}).items():
        own = source.at(f"{source.label}/{name}")
        changes = base.layer(override, own)
        for key in sorted(changes.keys() & swept.keys() - set(base.kind.merged_keys)):
            own.fault("the sweep sets this too. Leave it out of one of them.", key)
        draft = base.overridden(changes)
        if not swept:
            yield name, draft, {}
            continue
        for choices in product(*axes):
            chosen = draft
            point: dict[str, Any] = {"variant": name} if named else {}
            for key, label, layer in choices:
                chosen, point = chosen.overridden(layer), point | {key: plotted(label)}
            settings = [f"{key}={label}" for key, label, _ in choices]
            yield ",".join([name, *settings] if named else settings), chosen, point
