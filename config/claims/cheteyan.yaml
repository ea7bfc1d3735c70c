article: Cheteyan, Hengeveld and Jones (2011)
source: On the best spinner for Chutes and Ladders. We saw its values as others quote them.
experiment: spinner
claims:
  - {claim: Mean length with a spinner of 15, published: 25.81, result: mean_length, variant: dice=15}
  - claim: Its rank among spinners, from the quickest
    published: {dice=15: 1}
    result: rank(-mean_length(variant="*"))
