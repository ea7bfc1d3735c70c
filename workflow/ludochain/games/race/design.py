"""What each jump does to a lone token's mean length."""

from ludochain.exact.absorbing import Absorbing
from ludochain.games.race.spec import Race
from ludochain.tables.findings import Findings


def find_jump_effects(race: Race, game: Absorbing, findings: Findings) -> None:
    findings.note("jump_effects", "The effect of each jump is not computed.")
