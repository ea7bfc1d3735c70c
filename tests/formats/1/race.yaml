squares: 6
start: 1
jumps: jumps.csv
fixed_jumps: [5]
chained_jumps: false
dice: {1: 2, 2: 1}
overshoot: bounce
roll_again_on: [2]
enter_on: [1]
miss_turns: {4: 1}
