title: My board
seed: 1
experiments:
  - name: house-rules
    game: board.yaml
    variants:
      plain: {}
      bounce: {overshoot: bounce}
    simulate: {seeds: 2, games: 100000}
  - name: spinner
    game: board.yaml
    sweep:
      dice: {from: 2, to: 12}
    simulate: {seeds: 1, games: 20000}
