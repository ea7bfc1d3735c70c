article: The Rummikub article
source: '"Analyzing the Dynamics of Rummikub Through Python Simulation".'
experiment: rummikub
claims:
  - claim: Games over within 100 turns
    published: 4%
    result: by_turn.length_cdf(turn=100)
    note: This is its program's game. In the game that its text describes, {described}% are over by then.
    values: {described: '100 * by_turn.length_cdf(turn=100, variant="random")'}
  - claim: Games over within 500 turns
    published: 90%
    tolerance: 1%
    result: by_turn.length_cdf(turn=500)
    note: In the game described, {described}%.
    values: {described: '100 * by_turn.length_cdf(turn=500, variant="random")'}
  - claim: Length peaks near turn
    published: 100
    tolerance: 20
    result: mode_length
    note: That fits the first win better, whose peak is at turn {peak} and whose median is {median}.
    values:
      peak: by_event.mode_turn(event="win 1")
      median: by_event.median_turn(event="win 1")
  - claim: Dealt hands with no group, and with one
    published: {0: 50%, 1: 40%}
    tolerance: 5%
    result: by_count.groups_dealt
  - claim: Dealt hands with no run, and with one
    published: {0: 80%, 1: 20%}
    tolerance: 5%
    result: by_count.runs_dealt
    note: >-
      The program's search overlooks many runs, among them any that is the highest stretch of its
      colour. It sees none in {none}% of hands and one in {one}%, which is what the article reports.
    values:
      none: 100 * by_count.runs_found(count=0)
      one: 100 * by_count.runs_found(count=1)
  - claim: Expected groups in a hand
    published: 1.2
    result: mean_groups
    note: Counting every deal gives about half of that, as do the article's own simulated shares.
  - claim: Three players are left at about turn
    published: 120
    tolerance: 10
    result: by_event.expected_by_turn(event="win 1")
  - claim: Two players are left at about turn
    published: 5000
    tolerance: 500
    result: by_event.mean_turn_if_reached(event="win 2")
    note: >-
      This is the mean turn of the second win. A few games go on for thousands of turns, and
      {endless}% reach the cap, but they are not typical.
    values: {endless: 100 * cut_off}
  - claim: Tiles to spare when 8 players take 13 each, since the stack is said never to run out
    published: 0
    relation: at_least
    result: pool_after_deal + 4 * 14 - 8 * 13
    note: The first offer needs one tile more than the hands do.
findings:
  - title: Runs are twice as common in a Rummikub hand as published.
    note: >-
      Counted exactly, {runs}% of dealt hands hold a run, where the article's program finds one in
      {found}%. A hand has {groups} groups on average, not 1.2. With the rules that the article
      describes, half of all games are over in {described} turns; its program takes {published}.
    values:
      runs: 100 - 100 * by_count.runs_dealt(count=0)
      found: 100 - 100 * by_count.runs_found(count=0)
      groups: mean_groups
      described: median_length(variant="random")
      published: median_length
