article: Neller, on one turn of Pig
source: >-
  Todd Neller's table of the outcomes of a turn that holds at 20. We have the figure at second hand.
experiment: pig-alone
claims:
  - claim: Chance that a turn which holds at 20 scores nothing
    variant: alone
    published: 0.624541
    result: 1 - by_turn.length_pmf(turn=1)
    note: A lone player whose goal is 20 finishes in the first turn unless that turn scores nothing.
