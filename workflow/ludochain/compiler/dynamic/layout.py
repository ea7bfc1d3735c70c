"""How dynamic code holds a value in one 64-bit word, and what it adds to the workspace.

The lowest three bits of a word are its *tag*. An *atom* is a value that only Python can take apart,
and is held as its number in the `Codec`. A *container* is held as its offset in the workspace and
its *kind*.

A value is *spelt* as a run of words with no offset in them: a container as its count and its kind,
and then its items. That is its form in a row, in the table of answers, and on its way to Python.
"""

from enum import IntEnum, auto

from ludochain.compiler import workspace as w

TAG, TAG_BITS = 7, 3
#: A SYMBOL is an atom that equals only itself, such as text. An OBJECT, such as a `Fraction`, may
#: equal other values. A REFERENCE is only spelt: it numbers a container among the constants.
INT, BOOL, SYMBOL, OBJECT, FLOAT, CONTAINER, REFERENCE, SPECIAL = range(8)
FALSE, TRUE = BOOL, 1 << TAG_BITS | BOOL
#: Text has the odd numbers among the atoms.
IS_TEXT = 1 << TAG_BITS
NONE, EMPTY_TEXT = SYMBOL, IS_TEXT | SYMBOL
#: No value. And in a nested call's row, the state at which the move began.
UNSET, THE_STATE = SPECIAL, 1 << TAG_BITS | SPECIAL
INT_LIMIT = 2**60
HALF_BITS = 32
HALF_MASK = (1 << HALF_BITS) - 1

#: A container's *form* is its tag and its kind.
FORM_BITS = 11
FORM = (1 << FORM_BITS) - 1

# The kinds. An ITERATOR holds all that it has left. A CALL is a generator that has not begun: its
# function's number, and its arguments. CHOICES are the labels that a policy is given. A set's items
# are sorted, and from BAG on each key is followed by its value.
TUPLE, LIST, DEQUE, ITERATOR, CALL, CHOICES, KEYS, VALUES, PAIRS, FROZENSET, SET = range(11)
BAG, DICT, ORDERED_DICT, COUNTER = range(11, 15)
#: A `defaultdict` has a kind for each factory, from this on.
FIRST_DEFAULT_DICT = 15
#: Each frozen dataclass has a kind from the first on, and each `NamedTuple` from the second.
FIRST_RECORD, FIRST_NAMED, KINDS = 32, 128, 256
CHOICE, AGAIN, WIN, FIRST_PLAIN_ENDING = range(FIRST_RECORD, FIRST_RECORD + 4)

# A value's *family* is its kind, or TUPLE for a `NamedTuple`, or else one of these.
RECORD, NUMBER, SYMBOLIC, OPAQUE = range(FIRST_RECORD, FIRST_RECORD + 4)
# Sets of families, with a bit for each.
SEQUENCES = 1 << TUPLE | 1 << LIST
SETS = 1 << FROZENSET | 1 << SET
DICTS = (1 << RECORD) - (1 << DICT)
PAIRED = DICTS | 1 << BAG
MUTABLE = 1 << LIST | 1 << DEQUE | 1 << SET | DICTS
VIEWS = 1 << KEYS | 1 << VALUES | 1 << PAIRS
READ_ONCE = 1 << ITERATOR | 1 << CALL
#: Going through one of these is going through its items.
LISTED = SEQUENCES | VIEWS | 1 << DEQUE | 1 << CHOICES
UNHASHABLE = MUTABLE | VIEWS | READ_ONCE | 1 << CHOICES

# A container: how many words it holds, where they begin, and for how many there is room. INDEX is
# a constant dict's hash table, or has every family that is or was within a set. ORDINAL is for a
# REFERENCE.
COUNT, FIRST, ROOM, INDEX, ORDINAL, HEADER_SIZE = range(6)
# In place of the room.
READ_ONLY, SPENT = -1, -2
#: A constant of more words than this is spelt as a REFERENCE, as is any that could be changed.
LONG = 64

# Single words, after the end of the usual workspace. SITE numbers the line that is being run, and
# FAULT is what stopped it. END is that of the region in which containers are being made, and STACK
# the address at which the stack began.
SITE, FAULT, END, STACK = range(w.SIZE, w.SIZE + 4)
# While a value is spelt or read: where to stop, the families met, and the next word.
LIMIT, MET, CURSOR = range(w.SIZE + 4, w.SIZE + 7)
# The lowest offset of a container that has been changed; the next free word among those KEPT; how
# many SLOTS are in use; and what the node's weights have been multiplied by to make them whole.
OLDEST_CHANGED, NEXT_KEPT, FILLED, SCALE = range(w.SIZE + 7, w.SIZE + 11)
# The address that calls Python; the words in a state's row; the seats; the offset of the table of
# constant containers, and how many it has so far; and the words of a state that did not fit.
PYTHON, WIDTH, PLAYERS, SHARED, SHARED_COUNT, NEEDED = range(w.SIZE + 11, w.SIZE + 17)
#: Whether each state is replaced by the first that was met of those that Python takes for equal.
MERGES = w.SIZE + 17
#: How many outcomes the rules have made, and how many questions Python has answered.
OUTCOMES_MADE, ANSWERED = w.SIZE + 18, w.SIZE + 19
#: The value of the move's state once this node has read it, or else UNSET.
STATE_VALUE = w.SIZE + 20
#: A measure of work: the repeats of helpers' loops, and their like in the runtime.
REPEATS = w.SIZE + 21

#: Past this offset a node is short of room, and prefers a kept answer, which takes none.
CROWDED = w.SCRATCH + (w.SIZE - w.SCRATCH) // 4
#: A container of up to so many items is gone through in line, without a branch on each.
SHORT = 12

#: The most constants, questions and generators that the rules may have, of each.
MOST = 2**13
#: The table of answers holds so many words, in at most half so many entries as it has slots.
KEPT_SIZE, SLOT_COUNT = 2**23, 2**20
#: An event's name must have a number under this.
EVENT_NAMES = 2**16

# The regions. JUMP is for `setjmp`, and POOL has the constants that the code names. For each
# generator, GENERATORS has its address, and STATE_PLACES the index in its call at which the state
# is usually passed. For each question, CREDIT has its hits less its misses, and FIELDS the last
# form whose field it found, with that index. For each helper, COST has what running it has cost of
# late, and SAVING what looking it up has saved so far.
JUMP = (w.SIZE + 32) // 2 * 2
POOL = JUMP + 128
GENERATORS = POOL + MOST
STATE_PLACES = GENERATORS + MOST
CREDIT = STATE_PLACES + MOST
COST = CREDIT + MOST
SAVING = COST + MOST
FIELDS = SAVING + MOST
SLOTS = FIELDS + 2 * MOST
KEPT = SLOTS + SLOT_COUNT
CONSTANTS = KEPT + KEPT_SIZE

# What an answer's first word says of it. FRESH: it can be changed, so each use needs a copy. HELD:
# it is one word, and no longer spelt. ITERATES: it is a tuple, which stands for an iterator.
# FREEZES: it shares a container with what it was given, so neither may change from now on.
# CHANGES: it is the result, the index of an argument that was changed, and that argument.
# FLAT: nothing within it can be changed, so a copy may share its items.
FRESH, HELD, ITERATES, FREEZES, CHANGES, FLAT = 1, 2, 4, 8, 16, 32


class Question(IntEnum):
    """What the runtime may ask of Python. The questions of the rules' own lines follow these."""

    ADD = 0
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    FLOOR_DIVIDE = auto()
    REMAINDER = auto()
    POWER = auto()
    SHIFT_LEFT = auto()
    SHIFT_RIGHT = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    NEGATE = auto()
    ABSOLUTE = auto()
    INTEGER = auto()
    TRUTH = auto()
    EQUAL = auto()
    LESS = auto()
    AT_MOST = auto()
    CONTAINS = auto()
    LENGTH = auto()
    ITEMS = auto()
    ITEM = auto()
    SET_ITEM = auto()
    DELETE_ITEM = auto()
    SLICE = auto()
    SUM = auto()
    SORTED_ORDER = auto()
    TEXT_KEY = auto()
    DEFAULT = auto()
    AS_DICT = auto()
    MAPPING = auto()
    AS_COUNTER = auto()
    AS_BAG = auto()
    BAG_ORDER = auto()
    ATTRIBUTE = auto()
    FIELD_INDEX = auto()
    REPLACED_INDEX = auto()
    TYPE = auto()
    TYPE_OF_KIND = auto()
    RATIO = auto()
    REAL = auto()
    IS_SEQUENCE = auto()
    IS_STATE = auto()
    AS_TEXT = auto()
    FIRST_EQUAL = auto()
