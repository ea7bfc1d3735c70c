"""The quantities of any game. Which of them it gets follows from its model, not from its kind.

In each, `exact` is asked of the game's `Analysis`, and `estimate` of its `Sample`.
"""

from ludochain.analysis.canonical import CANONICAL
from ludochain.analysis.choices import CHOICES
from ludochain.analysis.discounting import DISCOUNTED
from ludochain.analysis.ending import ENDINGS, ENTROPY, LENGTH, SEATS
from ludochain.analysis.large import LARGE
from ludochain.analysis.learning import LEARNING
from ludochain.analysis.scores import SCORES
from ludochain.analysis.structure import CLASSES, ENDLESS, LONG_RUN, MATRIX, TRANSIENT
from ludochain.analysis.tension import TENSION

GENERAL = [
    *(CHOICES, LENGTH, SCORES, DISCOUNTED, ENDINGS, SEATS, TENSION, ENTROPY),
    *(ENDLESS, CLASSES, MATRIX, LONG_RUN, TRANSIENT, CANONICAL, LARGE, LEARNING),
]
