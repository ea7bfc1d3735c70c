"""The habits of the article's program that `as_published` can be played without."""

from typing import NamedTuple


class Switches(NamedTuple):
    """All on is the program as it was published."""

    ones_never_in_runs: bool = True
    top_stretch_ignored: bool = True
    duplicate_splits_run: bool = True
    run_absorbs_duplicates: bool = True
    unrelated_meld_counts: bool = True
    redraw_may_repeat: bool = True
    win_with_fifteen: bool = True
    skip_after_win: bool = True
    winner_tiles_retired: bool = True

    def alternatives(self) -> dict[str, "Switches"]:
        """Each switch flipped alone, and then all of them off, under their names in `by_event`."""
        flipped = {
            f"{name} {'off' if on else 'on'}": self._replace(**{name: not on})
            for name, on in self._asdict().items()
        }
        return flipped | {"all off": ALL_OFF}


ALL_OFF = Switches(*[False] * len(Switches._fields))
