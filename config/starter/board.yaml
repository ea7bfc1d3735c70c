squares: 30
ladders: {2: 13, 8: 19, 17: 26}
chutes: {15: 5, 24: 11, 28: 21}
dice: d6
overshoot: stay
