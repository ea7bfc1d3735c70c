title: Format 1
seed: 3
scale: 2
experiments:
  - name: race
    title: A race
    game: race.yaml
    variants:
      plain: {}
      other: {jumps: {2: null}, overshoot: win, jumps_taken: next_turn, players: 2, collision: bump}
    simulate: {seeds: 1, games: 50, cap: 1000, lengths_only: false}
    compare: median_length
    figures: []
  - name: queue
    game: {kind: queue, arrival: 1/4, service: 0.5, capacity: 2, start: 1, horizon: 5}
    sweep: {capacity: {from: 1, to: 2, step: 1}}
    simulate: false
  - name: chain
    game: {kind: chain, states: [a, b], matrix: [[1/2, 0], [1/2, 1]], rows: to, start: a, finish: [b], horizon: 3}
    simulate: false
  - name: python
    game: {kind: python, file: coin.py, heads: 2, max_states: 100}
    simulate: false
  - name: rummikub
    game: {kind: rummikub, rules: as_published, players: 2, hand_size: 4, switches: {skip_after_win: false}}
    simulate: false
claims:
  - article: A note
    experiment: chain
    claims:
      - {claim: Two steps, published: 2, tolerance: 0.1, relation: about, result: mean_length}
