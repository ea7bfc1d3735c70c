"""The quantiles of length in the summary: each is the first turn by which that share has ended."""

QUANTILES = {
    "length_q025": 0.025,
    "length_q25": 0.25,
    "median_length": 0.5,
    "length_q75": 0.75,
    "length_q90": 0.9,
    "length_q975": 0.975,
    "length_q99": 0.99,
}
