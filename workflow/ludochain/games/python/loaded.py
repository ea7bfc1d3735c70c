"""What is known of a user's rules once they are loaded, before any state is listed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from ludochain.fingerprint import digest, package_digest
from ludochain.games.python.defined import Defined
from ludochain.games.python.files import among
from ludochain.games.python.holdings import digest_of_holdings
from ludochain.games.python.imports import uses_our_code
from ludochain.games.python.script import Code, Mistake, Script, arguments_of
from ludochain.games.python.untracked import watched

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
    def inputs(self) -> str:
        """A digest of all that the rules have read or imported, besides their own text."""
        script = self._script
        try:
            held = digest_of_holdings([*script.roots, self._first_move()])
        except Mistake as mistake:
            raise script.fault(script.step, str(mistake)) from None
        return digest(held, uses_our_code(script.sources.values()) and package_digest())

    def _first_move(self) -> list[Any]:
        """With the default parameters. It makes rules read what they put off until it is needed."""
        script, found = self._script, []
        asks = {f: {a.name: self.defaults[a.name] for a in each} for f, each in script.asks.items()}
        # A fault is left for the job that lists the states, whose parameters may not meet it.
        with suppress(Exception, SystemExit), running(self._code, self._data):
            found.append(state := script.start(**asks[script.start]))
            found += islice(script.step(state, **asks[script.step]), FIRST_OUTCOMES)
        return found


@lru_cache(maxsize=16)
def loaded(code: Code, data: tuple[tuple[str, str], ...]) -> Loaded:
    """The points of a sweep share one."""
    return Loaded(code, dict(data))
