article: Aroge (2020)
source: Akindele Aroge, a walkthrough of VanderPlas's analysis.
experiment: chutes-and-ladders
claims:
  - claim: Mean length
    published: 32
    result: mean_length
    note: The figure given is the median, {median}. Long games pull the mean above it.
    values: {median: median_length}
  - {claim: Median length, published: 32, result: median_length}
  - {claim: Shortest game, published: 7, result: min_length}
  - {claim: Entropy peaks at turn, published: 11, result: entropy_peak_turn}
  - claim: Two players finish within 72 rounds
    published: 99%
    result: 1 - (1 - by_turn.length_cdf(turn=72)) ** 2
  - claim: The chance of ever resting on square 1
    published: 0
    tolerance: 0
    result: by_square.landings(square=1) - by_square.jump_uses(square=1)
    note: Every landing there climbs the ladder.
