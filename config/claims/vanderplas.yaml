article: VanderPlas (2017)
source: Jake VanderPlas, "Simulating Chutes & Ladders in Python".
experiment: chutes-and-ladders
claims:
  - {claim: Mean length, published: 39.2, result: mean_length}
  - {claim: Median length, published: 32, result: median_length}
  - {claim: Likeliest length, published: 22, result: mode_length}
  - {claim: The middle 95% of games start at, published: 11, result: length_q025}
  - {claim: The middle 95% of games end at, published: 106, result: length_q975}
  - {claim: The middle half of games start at, published: 22, result: length_q25}
  - {claim: The middle half of games end at, published: 50, result: length_q75}
  - {claim: 90% of games finish within, published: 72, result: length_q90}
  - claim: Two players have no winner after 72 rounds
    published: 1%
    result: (1 - by_turn.length_cdf(turn=72)) ** 2
  - {claim: Shortest game, published: 7, result: min_length}
  - claim: It happens once in about
    published: 660
    tolerance: 5
    result: 1 / min_length_probability
  - {claim: Entropy peaks at turn, published: 11, result: entropy_peak_turn}
  - {claim: "Stationary states: only the finish", published: 1, result: closed_classes}
  - {claim: Landings on 99 are about, published: 1.5, tolerance: 0.1, result: by_square.landings(square=99)}
  - claim: The most used chute starts on
    published: 47
    result: argmax(by_square.jump_uses(square=[16, 47, 49, 56, 62, 64, 87, 93, 95, 98]))
  - claim: Its uses in a game are about
    published: 3/4
    tolerance: 0.05
    result: by_square.jump_uses(square=47)
    note: The article has the right chute, and rounds its use generously. Two thirds is nearer.
  - claim: "Square 67 is the least landed on, and square 1 the second least"
    published: {67: 1, 1: 2}
    result: rank(-by_square.landings) - 1
    note: The start is left aside. Square 2 ties with square 1.
  - claim: The chute at 87 is used a little over half the time
    published: 0.525
    tolerance: 0.025
    result: by_square.jump_uses(square=87)
    note: The article gives this in words, which we read as between 0.5 and 0.55.
  - claim: The ladder at 28 is used just under 0.6 times
    published: 0.575
    tolerance: 0.025
    result: by_square.jump_uses(square=28)
    note: We read this as between 0.55 and 0.6.
  - claim: Mean length with jumps taken next turn
    published: 39.7
    result: mean_length
    experiment: house-rules
    variant: jump-next-turn
    note: The extra {extra} turns are the share of games that end by the ladder at 80.
    values: {extra: by_square.jump_uses(square=80)}
  - claim: A first roll of 1 saves
    published: 5
    result: by_roll.turns_saved(total=1)
    experiment: house-rules
    variant: jump-next-turn
    note: >-
      Counting the turns left before and after the roll gives a little over four, with jumps taken
      next turn as here, and {at_once} with jumps taken at once.
    values: {at_once: 'by_roll.turns_saved(total=1, variant="classic")'}
  - {claim: A first roll of 2 costs, published: 0.5, result: -by_roll.turns_saved(total=2)}
  - claim: Turns left from 97 and from 99
    published: {97: 11, 99: 6}
    result: by_square.turns_to_finish
    experiment: house-rules
    variant: jump-next-turn
