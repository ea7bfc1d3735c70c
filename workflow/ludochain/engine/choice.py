"""Whether rules are run in Python or compiled, and the note that says which.

The choice follows from the game alone and never from a clock, so that a rerun gives the same note.
"""

import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from ludochain.compiler.obstacle import Obstacle
from ludochain.errors import InputError
from ludochain.model.explore import Shortcut, explore, or_too_large
from ludochain.model.model import Built, Model
from ludochain.model.rules import PolicyFunction, Rules
from ludochain.model.size import seems_larger
from ludochain.model.unlisted import Unlisted

if TYPE_CHECKING:
    from ludochain.arrays import Ints
    from ludochain.compiler.dynamic.translation import DynamicTranslation
    from ludochain.compiler.translation import Translation
    from ludochain.engine.program import Program

Result = TypeVar("Result")
Policies = Mapping[str, PolicyFunction]

#: Python lists or plays about so many transitions in the time that compiling typed code takes.
WORTH_COMPILING = 300_000
#: Once so many times fewer than that are listed, the size of the rest is estimated.
ESTIMATING_IS_SOONER = 60
#: Dynamic code pays so many times sooner: it compiles faster, and such rules are slower in Python.
DYNAMIC_IS_SOONER = 10


class Engine:
    """For one piece of work, such as "listed". `note` then says how it was done.

    Rules are compiled as typed code if they can be, which is the faster, and else as dynamic code.
    """

    def __init__(self, rules: Rules[Any], work: str) -> None:
        self.rules, self.work, self.source = rules, work, rules.source()
        self.asked = self.source.engine if self.source else "python"
        #: What prevents compiling: the first thing, and all that are known.
        self.obstacle: str | None = None
        self.obstacles: list[str] = []
        self.compiled, self.remark = False, ""
        #: That of dynamic code whose rows are stored, and must be written alike again.
        self._numbering: Ints | None = None

    def patience(self) -> int:
        """The number of transitions past which compiling saves time."""
        if self.asked != "auto" or not self.source or self.source.is_ours:
            return WORTH_COMPILING
        return WORTH_COMPILING // (1 if self._typed(self.source.policies) else DYNAMIC_IS_SOONER)

    def attempt(self, use: "Callable[[Program], Result]", in_use: bool = False) -> Result | None:
        """None if the rules cannot be compiled, with all their policies or just those `in_use`."""
        found = self._attempt(use, self._unused() if in_use else ())
        if self.obstacle and self.source and not self.source.is_ours:
            slow = "the rules run in Python, which is slow."
            print(f"ludochain: {slow} {self.obstacle}", file=sys.stderr, flush=True)
        return found

    def _unused(self) -> set[str]:
        """The written policies that no seat plays."""
        policies = self.source.policies if self.source else {}
        return {name for name, each in policies.items() if not each.in_use}

    def _attempt(
        self, use: "Callable[[Program], Result]", left_out: Collection[str]
    ) -> Result | None:
        if self.asked == "python" or not self.source:
            return None
        policies = {k: each for k, each in self.source.policies.items() if k not in left_out}
        try:
            if self._numbering is None and (typed := self._typed(policies)):
                from ludochain.engine.typed_program import TypedProgram  # It needs numba.

                with suppress(*() if self.source.is_ours else [Obstacle]):
                    return self._use(TypedProgram(typed), use)
            return self._use_dynamic(policies, use)
        except Obstacle as obstacle:
            self._blame(obstacle)
        return None

    def _use(self, program: "Program", use: "Callable[[Program], Result]") -> Result:
        self.compiled = True
        try:
            return use(program)
        except BaseException:
            program.stop()
            raise
        finally:
            self.remark = program.remark()

    def _use_dynamic(self, policies: Policies, use: "Callable[[Program], Result]") -> Result:
        unit = self._dynamic(policies) if self._numbering is None else None
        from ludochain.engine.dynamic_program import DynamicProgram, Outgrown  # It needs numba.

        if unit:
            program = DynamicProgram(unit)
        else:
            assert self._numbering is not None
            program = DynamicProgram.restored(self.rules, policies, self._numbering)
        while True:
            if self.asked == "auto":
                program.yield_to_python()
            try:
                return self._use(program, use)
            except Outgrown as outgrown:
                program = outgrown.successor

    def foreseen(self) -> str:
        """What `ludochain check` says. The rules are compiled, but only a few moves are run."""
        self._attempt(_try_a_few_moves, ())
        if self.obstacle:
            return "\n    ".join(
                ["The rules run in Python, and cannot be compiled.", *self.obstacles]
            )
        if self.asked == "auto":
            return "The rules can be compiled, and are if that is quicker."
        return "The rules are compiled." if self.compiled else "The rules run in Python."

    def compiles(self) -> bool:
        return bool(self.insist(_try_a_few_moves, in_use=True))

    def require(self, use: "Callable[[Program], Result]", numbering: "Ints") -> Result:
        """For work on a large game's stored rows, which Python cannot do."""
        self._numbering = numbering if len(numbering) else None
        self.asked = "compiled"
        found = self.attempt(use, in_use=True)
        assert found is not None
        return found

    def insist(self, use: "Callable[[Program], Result]", in_use: bool) -> Result | None:
        """For work that Python cannot do, however slow the compiled rules may be.

        Unless only those `in_use` are wanted, it gets each written policy that can be compiled.
        """
        if self.asked == "python":
            return None
        asked, self.asked, unused = self.asked, "insisted", self._unused()
        left_out = unused
        if not in_use and self._attempt(_try_a_few_moves, ()):
            left_out = set()
        elif not in_use and len(unused) > 1:
            left_out = {
                one for one in unused if not self._attempt(_try_a_few_moves, unused - {one})
            }
        self.obstacle = None
        found = self._attempt(use, left_out)
        self.asked = asked
        return found

    def _typed(self, policies: Policies) -> "Translation | None":
        from ludochain.compiler.translation import Translation

        with suppress(Obstacle):
            return Translation(self.rules, policies)
        return None

    def _dynamic(self, policies: Policies) -> "DynamicTranslation":
        from ludochain.compiler.dynamic.translation import DynamicTranslation

        return DynamicTranslation(self.rules, policies)

    def _blame(self, obstacle: Obstacle) -> None:
        assert self.source
        self.compiled = False
        every = obstacle, *obstacle.others
        faults = [self.source.blame(f"{each.what}.", each.line, each.state) for each in every]
        if self.asked == "compiled":
            told = "\n".join(faults)
            raise InputError(f"engine: the rules cannot be compiled. {told}") from None
        self.obstacles = [fault.partition("\n")[0] for fault in faults]
        self.obstacle = self.obstacles[0]
        if obstacle.others:
            self.obstacle += f' "ludochain check" lists all {len(every)} obstacles.'

    def note(self) -> str:
        if not self.source or self.source.is_ours:
            return ""
        if self.compiled:
            return (
                f"The rules were compiled, and {self.work} in machine code. {self.remark}".strip()
            )
        if self.asked == "python":
            return f"The rules were {self.work} in Python, as the key engine asks."
        if not self.obstacle and not self._typed(self.source.policies):
            try:
                self._dynamic(self.source.policies)
            except Obstacle as obstacle:
                self._blame(obstacle)
        if self.obstacle:
            return f"The rules were {self.work} in Python, and cannot be compiled. {self.obstacle}"
        return f"The rules were {self.work} in Python, which was quicker than compiling them."


def _try_a_few_moves(program: "Program") -> bool:
    from ludochain.engine.comparison import compare_along_a_game  # It needs numba.

    compare_along_a_game(program)
    return True


def restored_program(rules: Rules[Any], numbering: "Ints") -> "Program":
    """The rules, compiled so as to write the rows that the program with this `numbering` wrote."""
    if len(numbering):
        from ludochain.engine.dynamic_program import DynamicProgram

        return DynamicProgram.restored(rules, {}, numbering)
    from ludochain.compiler.translation import Translation
    from ludochain.engine.typed_program import TypedProgram

    return TypedProgram(Translation(rules, {}))


def model_of(rules: Rules[Any], instead: Callable[[], Unlisted | None] = lambda: None) -> Built:
    """By the engine that the rules ask for. `auto` begins in Python unless their size is known.

    If Python turns out to be slow, `instead` may give something that needs no model.
    """
    engine = Engine(rules, "listed")
    patience = engine.patience()

    def listed(program: "Program") -> Model:
        from ludochain.engine import assembly

        return assembly.model_of(program)

    @cache
    def faster() -> Built | None:
        return instead() or engine.attempt(listed)

    def if_it_seems_large() -> Built | None:
        return faster() if engine.asked == "auto" and seems_larger(rules, patience) else None

    def listing() -> Built:
        if engine.asked == "compiled" or (engine.source and engine.source.size > WORTH_COMPILING):
            return engine.attempt(listed) or explore(rules)
        estimate = Shortcut(patience // ESTIMATING_IS_SOONER, if_it_seems_large)
        return explore(rules, [estimate, Shortcut(patience, faster)])

    model = or_too_large(rules, listing)
    noted = isinstance(model, Model) or engine.compiled or engine.obstacle
    return replace(model, engine=engine.note()) if noted else model
