article: Friedman, Henderson, Byuen and Gutiérrez Gallardo (2009)
source: >-
  Their estimate of the chance that a game of Monopoly never ends, for two players with very simple
  strategies. We have the figure from the paper's abstract. Their strategies and rules are not quite
  ours, in which no card pays or costs money and nothing is mortgaged.
experiment: monopoly
claims:
  - claim: Share of two-player games that never end, under a simple policy
    published: 12%
    tolerance: 1%
    result: by_state.absorption(name="End()", variant="keep-reserve")
    note: Under learned play the share is {learned}.
    values:
      learned: by_state.absorption(name="End()", variant="learned")
