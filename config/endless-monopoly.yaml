# Monopoly with money, which takes too long for the default study: ludochain run config/endless-monopoly.yaml
title: Monopoly with money
experiments:
  - name: monopoly
    game: monopoly-with-money
    variants:
      learned: {}
      keep-reserve: {policy: keep_reserve}
    simulate: {games: 2500}
claims: [friedman]
