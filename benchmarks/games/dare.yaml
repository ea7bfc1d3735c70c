# A small game of the Pig family, as a user would type it.
kind: python
source: |
  from collections import namedtuple
  from ludochain import Again, Choice, Win

  Table = namedtuple("Table", "mine theirs pot")

  def start(players=2):
      return Table(0, 0, 0)

  def step(state):
      mine, theirs, pot = state
      yield Choice("roll"), roll(mine, theirs, pot)
      if pot:
          yield Choice("hold"), Table(theirs, mine + pot, 0)

  def roll(mine, theirs, pot):
      yield 2, Table(theirs, mine, 0)
      for pips in 3, 4, 5, 6:
          yield 1, Win() if mine + pot + pips >= 30 else Again(Table(mine, theirs, pot + pips))
