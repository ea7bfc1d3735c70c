"""What is known of a user's rules once they are loaded, before any state is listed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from ludochain.fingerprint import digest, package_digest
from ludochain.games.python.defined import Defined
from ludochain.games.python.files import among, digests_of_files
from ludochain.games.python.holdings import Holdings
from ludochain.games.python.imports import uses_our_code
from ludochain.games.python.reach import Reach
from ludochain.games.python.script import Code, Mistake, Script, arguments_of
from ludochain.games.python.untracked import watched
from ludochain.games.python.values import has_rival_classes

#: So many outcomes of the first move count among what the rules hold.
FIRST_OUTCOMES = 100


@contextmanager
def running(code: Code, data: Mapping[str, str]) -> Iterator[None]:
    """The context in which rules are run, with the text of each of their data files."""
    if isinstance(code, Defined):
        with code.running():  # Nothing is cached for functions, so they may read anything.
            yield
    else:
        with among(data), watched(data, code.sources):
            yield


class _Held(NamedTuple):
    digest: str
    #: Any of these may name a file that the rules read.
    texts: set[str]
    #: The files whose text is part of the game already, and those that the rules write.
    not_inputs: list[str]


class Loaded:
    def __init__(self, code: Code, data: Mapping[str, str]) -> None:
        self._code, self._data = code, data
        if isinstance(code, Defined):
            self._script = Script(code)
        else:
            with running(code, data):
                self._script = Script(code)
        self.defaults = self._script.defaults()
        #: The written policies, with the parameters that each takes.
        self.policies = {
            name: [each.name for each in arguments_of(policy) if each.name in self.defaults]
            for name, policy in self._script.policies.items()
        }

    @cached_property
    def has_rival_classes(self) -> bool:
        code = self._code
        reach = code.reach if isinstance(code, Defined) else Reach(self._script.roots)
        return has_rival_classes(reach.values.values())

    def inputs(self, parameters: Iterable[Any], has_libraries: bool) -> str:
        """A digest of all that the rules read or import, besides their own text."""
        files = []
        if has_libraries:
            texts = Holdings(parameters).texts
            files = [*self._files, *digests_of_files(texts, unless=self._holdings.not_inputs)]
        return digest(self._holdings.digest, files)

    @cached_property
    def _files(self) -> list[str]:
        return digests_of_files(self._holdings.texts, unless=self._holdings.not_inputs)

    @cached_property
    def _holdings(self) -> _Held:
        code, data, script = self._code, self._data, self._script
        first: list[Any] = []
        written = set[str]()
        with among(data):
            if data:  # The rules may hold the path of the folder in which they were loaded.
                with watched(data, code.sources):
                    script = Script(code)
            # A fault is left for the job that lists the states, whose parameters may not meet it.
            with suppress(Exception, SystemExit), watched(data, code.sources) as written:
                first += islice(self._first_move(script), 1 + FIRST_OUTCOMES)
            try:
                held = Holdings([*script.roots, first])
            except Mistake as mistake:
                raise script.fault(script.step, str(mistake)) from None
        ours = uses_our_code(code.sources.values()) and package_digest()
        not_inputs = [*code.sources, *data, *written]
        return _Held(digest(held.digest.hexdigest(), ours), held.texts, not_inputs)

    def _first_move(self, script: Script) -> Iterator[Any]:
        """The first state and its outcomes, for which rules read what they have put off."""
        asks = {f: {a.name: self.defaults[a.name] for a in each} for f, each in script.asks.items()}
        yield (state := script.start(**asks[script.start]))
        yield from script.step(state, **asks[script.step])


@lru_cache(maxsize=16)
def load_rules(code: Code, data: tuple[tuple[str, str], ...]) -> Loaded:
    """The points of a sweep share one."""
    return Loaded(code, dict(data))
