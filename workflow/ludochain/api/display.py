"""What `Results` shows in a terminal and in Jupyter.

It reads the tables alone, so that looking at someone's results never runs their rules.
"""

import json
import textwrap
from html import escape

import pandas as pd

from ludochain.api.tables import Tables
from ludochain.tables.views import values_in
from ludochain.tables.wording import best, stated

DIGITS = 6
MOST_ROWS = 40
MOST_NOTES = 8


def as_text(tables: Tables) -> str:
    return "\n\n".join(each.text() for each in _overviews(tables))


def as_html(tables: Tables) -> str:
    # These classes keep MathJax from reading a name with $ signs as mathematics.
    parts = "".join(each.html() for each in _overviews(tables))
    return f'<div class="tex2jax_ignore mathjax_ignore">{parts}</div>'


def _overviews(tables: Tables) -> list["_Overview"]:
    return [_Overview(tables, name) for name in tables.experiments]


class _Overview:
    """An experiment's seats, summary and events; or of several variants, the headlines."""

    def __init__(self, tables: Tables, name: str) -> None:
        self.tables, self.name = tables, name
        self.variants = self._own(tables.rows("variants"))
        self.several = len(self.variants) > 1
        self.simulated_only = bool(self._known("summary")["exact"].isna().all())
        self.table = self._of_several() if self.several else self._of_one()

    def text(self) -> str:
        table = [] if self.table.empty else [self.table.to_string(header=self.several)]
        notes = [textwrap.fill(note, 100) for note in self._notes()]
        return "\n".join([self._heading(), *table, *notes])

    def html(self) -> str:
        table = "" if self.table.empty else self.table.to_html(header=self.several, border=0)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return f"<p><b>{escape(self._heading())}</b></p>{table}{notes}"

    def _own(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["experiment"] == self.name]

    def _known(self, table: str) -> pd.DataFrame:
        return self._own(self.tables.rows(table)).dropna(subset=["exact", "estimate"], how="all")

    def _heading(self) -> str:
        title = self.variants["title"].iloc[0]
        name = self.name if pd.isna(title) or len(self.tables.experiments) > 1 else title
        parts = [f"{len(self.variants):,} variants"] * self.several
        if self.simulated_only and not self.table.empty:
            parts.append("simulated, ± one standard error")
        units = " or ".join(self.variants["unit"].unique())
        return f"{name}: {', '.join([*parts, f'lengths in {units}'])}"

    def _written(self, rows: pd.DataFrame) -> list[str]:
        write = best if self.simulated_only else stated
        return [write(value, DIGITS) for value in values_in(rows)]

    def _seats(self) -> pd.DataFrame:
        """Their chances at each variant's own number of players."""
        players = [json.loads(rules).get("players", 1) for rules in self.variants["rules"]]
        seats = self._known("by_seat").merge(self.variants[["variant"]].assign(players=players))
        seats = seats[seats["quantity"] == "win_probability"]
        return seats.assign(quantity=[f"win_probability, seat {seat}" for seat in seats["seat"]])

    def _of_one(self) -> pd.DataFrame:
        events = self._known("by_event").query("quantity != 'sd_count'").head(MOST_ROWS)
        events = events.assign(quantity=events["quantity"] + ", " + events["event"])
        rows = pd.concat([self._seats(), self._known("summary"), events])
        return pd.DataFrame({"value": self._written(rows)}, list(rows["quantity"]))

    def _of_several(self) -> pd.DataFrame:
        shown = list(self.variants["variant"].head(MOST_ROWS))
        headline = json.loads(self.variants["headline"].iloc[0])
        rows = pd.concat([self._seats().query("seat == 1"), self._known("summary")])
        columns = [
            q for q in ["win_probability, seat 1", *headline] if (rows["quantity"] == q).any()
        ]
        rows = rows[rows["variant"].isin(shown) & rows["quantity"].isin(columns)]
        texts = pd.Series(self._written(rows), [rows["variant"], rows["quantity"]], object)
        table = texts.unstack().reindex(index=shown, columns=columns).fillna("")
        if more := len(self.variants) - len(shown):
            table.loc[f"{more:,} more"] = "…"
        return table.rename_axis(index=None, columns=None)

    def _notes(self) -> list[str]:
        """Each note once, named by variant unless all have it. Notes on fractions are left out."""
        notes, found = self._own(self.tables.notes_so_far()), []
        for note, rows in notes[~notes["topic"].str.endswith("fraction")].groupby(
            "note", sort=False
        ):
            having = rows["variant"].unique()
            where = having[0] + f" and {len(having) - 1:,} more" * (len(having) > 1)
            found.append(str(note) if len(having) == len(self.variants) else f"{where}: {note}")
        more = f"{len(found) - MOST_NOTES:,} more are in results.notes."
        return found[:MOST_NOTES] + [more] * (len(found) > MOST_NOTES)
