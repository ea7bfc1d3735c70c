"""How the chance of winning moves through a few sample games, and from round to round."""

from matplotlib.axes import Axes

from ludochain.figures.canvas import BLUE, GREY, PALE, Plot, split
from ludochain.figures.figure import NothingToDraw
from ludochain.figures.marks import (
    Look,
    label_axes,
    label_grid,
    percent_ticks,
    required,
    simulated_points,
    whole_ticks,
)
from ludochain.tables.decisions import policy_labels
from ludochain.tables.outcomes import favourite_halfway
from ludochain.tables.views import Experiment, value_in
from ludochain.tables.wording import counted, listed, share_in_words, stated

COLUMNS = 3
MOST_POINTS = 40
STYLES = ["-", "--", ":", "-."]


def win_chances(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    rows = required(variant, "by_game_and_turn", "win_probability", "sample games", "sample_games")
    teams, is_exact = variant.teams, rows["exact"].notna().all()
    games = rows[rows["seat"].sub(1).isin(teams.first_seats)].groupby("game")
    panels = split(axes, -(-games.ngroups // COLUMNS), COLUMNS, share="y")
    # Where one of two must win, the second line would only mirror the first.
    won = min(game.groupby("turn")["best"].sum().min() for _, game in games)
    shown = 1 if teams.count == 2 and won > 1 - (1e-9 if is_exact else 0.01) else teams.count
    for panel, (_, game) in zip(panels, games, strict=False):
        panel.axhline(1 / teams.count, color=GREY, lw=0.6)
        for team, seat in enumerate(teams.first_seats[:shown]):
            own, style = game[game["seat"] == seat + 1], STYLES[team % len(STYLES)]
            look: Look = {"ls": style, "lw": 1.1, "label": teams.in_words(team)}
            panel.plot(own["turn"], own["best"], **look)
        whole_ticks(panel.xaxis)
    label_grid(panels[: games.ngroups], COLUMNS, "Turns taken", "Chance of winning")
    axes.set_ylim(-0.03, 1.03)
    percent_ticks(axes.yaxis)
    title = f"The chance of winning through {games.ngroups} sample games"
    if (changes := variant.value("lead_changes")).best > 0:
        title += f". Over all games, the lead changes {stated(changes, 3)} times on average"
    whose, how = (
        ("the exact", "") if is_exact else ("the learner's own estimate of the", " of learned play")
    )
    if seats := variant.known("by_player", "value")["policy"].tolist():
        policies = [f"“{label}”" for label in dict.fromkeys(policy_labels(variant, seats))]
        how = f" under {listed(policies)}"
    caption = (
        f"Each panel is one simulated game{how}, with {whose} chance after every turn of any "
        "player. The grey line is an equal share."
    )
    return Plot(
        title, caption, rows[["game", "turn", "seat", "exact" if is_exact else "estimate"]], 4
    )


def favourite(experiment: Experiment, axes: Axes) -> Plot:
    variant = experiment.first
    what = "the favourite's chances"
    rows = required(variant, "by_turn", "favourite_win_probability", what, "tension")
    if len(rows) < 2:
        raise NothingToDraw("Nearly every game is over within one round.")
    ended = variant.known("by_turn", "length_cdf").set_index("turn")["best"]
    rows = rows.assign(still_going=1 - ended.reindex(rows["turn"]).to_numpy())
    if rows["still_going"].notna().any():
        axes.fill_between(rows["turn"], rows["still_going"], color=PALE, label="games still going")
    if rows["exact"].notna().any():
        axes.plot(rows["turn"], rows["exact"], color=BLUE, label="favourite's chance, exact")
    if len(simulated := rows.dropna(subset="estimate")):
        simulated = simulated[:: -(-len(simulated) // MOST_POINTS)]
        simulated_points(axes, simulated["turn"], simulated["estimate"], simulated["stderr"])
    axes.axhline(1 / variant.teams.count, color=GREY, lw=0.8, ls="--", label="an equal share")
    label_axes(axes, "Rounds played", "Chance that the favourite wins")
    axes.set_ylim(0, 1.03)
    whole_ticks(axes.xaxis)
    percent_ticks(axes.yaxis)
    title = f"The favourite wins {share_in_words(value_in(rows, 0))} of games from the start"
    if halfway := favourite_halfway(variant):
        played, chance = halfway
        title += f", and {share_in_words(chance)} after {counted(played, 'rounds')}"
    caption = (
        f"The favourite is the {variant.side} with the greatest chance of winning when a round "
        "begins. Each point is over the games that are still going then. A line that climbs early "
        "means that leaders run away; a flat one, that the early rounds settle little."
    )
    caption = " ".join([caption, *variant.notes("learned_chances")])
    return Plot(title, caption, rows.drop(columns="best"))
