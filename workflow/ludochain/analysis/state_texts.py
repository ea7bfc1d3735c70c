"""The table `state_texts`: how pages and figures show the states that they may mention."""

from typing import TYPE_CHECKING

import numpy as np

from ludochain.analysis.exact.ending import MOST_TRANSIENT_STATES
from ludochain.config import limits
from ludochain.tables.findings import Block

if TYPE_CHECKING:
    from ludochain.analysis.exact.analysis import Analysis


def state_texts(s: "Analysis") -> list[Block]:
    """A row for each state whose text is not its name. Of many states, the most visited."""
    assert s.model.describe
    described, states = s.model.describe(), np.arange(s.model.size)
    if described.note:
        s.note("show", described.note)
    if s.ends and len(states) > MOST_TRANSIENT_STATES:
        busiest = np.argsort(-s.absorbing.visits, kind="stable")[:MOST_TRANSIENT_STATES]
        states = np.union1d(busiest, np.flatnonzero(s.model.terminal)[: limits.ENDINGS])
    names = np.array(s.model.names(states), object)
    texts = np.array([described.texts[state] for state in states.tolist()], object)
    if not (own := texts != names).any():
        return []
    return [{"state": states[own], "name": names[own], "text": texts[own]}]
