# The default study: four published analyses, and what lies just past them.
# For publication, simulate twenty times as much: snakemake --config scale=20
title: Games of chance, recomputed
seed: 1

experiments:
  - name: chutes-and-ladders
    game: chutes-and-ladders
    simulate: {seeds: 32, games: 50000}

  - name: house-rules
    title: House rules
    game: chutes-and-ladders
    variants:
      classic: {}
      overshoot-wins: {overshoot: win}
      bounce: {overshoot: bounce}
      jump-next-turn: {jumps_taken: next_turn}
      six-rolls-again: {roll_again_on: [6]}
      loaded-die: {dice: {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 3}}
      two-dice: {dice: 2d6}
    simulate: {seeds: 1, games: 200000}
    figures: [variants]

  - name: spinner
    title: The best spinner
    game: chutes-and-ladders
    sweep:
      dice: {from: 2, to: 100}
    simulate: {seeds: 1, games: 10000}

  - name: bumping
    title: Tokens that bump
    game: chutes-and-ladders
    sweep:
      collision: [share, bump]
      players: [2, 3, 4]
    simulate: {seeds: 1, games: 1000000}
    figures: [sweep, sweep-seats]

  - name: goose
    game: goose
    simulate: {seeds: 1, games: 200000}
    figures: [outcomes, length, events]

  - name: bank-queue
    game: bank-queue
    simulate: {seeds: 2, games: 10000}

  - name: hiv-cohort
    game: hiv-cohort
    simulate: {seeds: 1}
    figures: [transition-graph]

  - name: monopoly
    game: monopoly
    variants:
      rulebook: {}
      short-stay: {jail_rolls: 0}
      roll-again: {roll_again_after_jail: true}
      real-decks: {decks: physical}
    simulate: {seeds: 1, steps: 100000000}
    compare: share_in_jail

  - name: monopoly-loop
    game: monopoly-loop
    simulate: {seeds: 5, steps: 1000000}

  - name: rummikub
    game: rummikub
    variants:
      as-published: {rules: as_published}
      random: {}
      greedy: {policy: greedy}
      one-greedy: {policy: [greedy, random, random, random]}
      jokers: {jokers: 2}
    simulate: {seeds: 1}
    figures: [game-length, players-left, first-winner, dealt-hand, switches]

  - name: pig
    title: To 50 points, with the best play
    game: pig
    variants:
      best-play: {goal: 50}
    simulate: {seeds: 1, games: 100000}
    figures: [policy, match-ups, length]

  - name: pig-alone
    title: One player, to 20 points
    game: pig
    variants:
      alone: {goal: 20, players: 1, policy: hold_at, objective: {minimise: length}}
    simulate: {seeds: 1, games: 100000}
    figures: []

  - name: shut-the-box
    game: shut-the-box
    variants:
      two-dice: {}
      one-die-at-the-end: {one_die_up_to: 6}
    simulate: {seeds: 1, games: 200000}
    figures: [policy, match-ups]

  - name: ur
    game: ur
    variants:
      two-pieces: {title: The Royal Game of Ur with two pieces a side}
    simulate: {seeds: 1, games: 100000}
    figures: [match-ups, win-chances]

claims: [
  vanderplas, aroge, althoen, cheteyan, sachs, heemod, ash-bishop, collins, rummikub,
  neller, butler, royalur,
]
