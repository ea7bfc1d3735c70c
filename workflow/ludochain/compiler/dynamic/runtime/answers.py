"""The table of answers: what Python said to a question, or what a helper returned.

An *entry* is the size of its key; the key, which is a question and its spelt arguments; the flags
in `layout.py`; and the answer. Each thread has a table of its own, so none needs a lock. A table is
never emptied, since running code may hold its values. Once it is full it takes nothing more.
"""

from ludochain.compiler import workspace as w
from ludochain.compiler.dynamic import layout as v
from ludochain.compiler.dynamic.marks import fallback, inlined, memory
from ludochain.compiler.dynamic.runtime.heap import (
    allocate,
    copied,
    count_of,
    count_repeats,
    freeze,
    header_of,
    is_among,
    is_kind,
    iterator_over,
    kind_of,
    move_words,
    pair,
    part,
    put,
    refill,
    single,
    spend,
    whole,
    yielded_by,
)
from ludochain.compiler.dynamic.runtime.machine import call_at, stop
from ludochain.compiler.dynamic.runtime.spelling import (
    CHANGEABLE,
    FROZEN,
    are_same_words,
    finished,
    mixed,
    read_at,
    spell_within,
)

# Costs are rough nanoseconds. They are counted and not timed, so that a rerun does the same.
#: To run a helper: for each repeat of a loop, and one for each word that it allocates.
REPEAT_COST = 8
#: To look it up, and to keep its result. Each costs more for every word of the key.
LOOKUP_COST, KEEPING_COST, WORD_COST = 20, 150, 2
#: A helper is no longer looked up once that has lost so much, and this share of its own cost.
PATIENCE, SPARED_SHIFT = 5_000_000, 4


def key_of(question: int, given: int) -> int:
    """Begin an entry in the free part of the scratch region, which it does not claim."""
    entry = memory[w.NEXT_SCRATCH]
    end = spell_within(given, entry + 2, w.SIZE - 2, True)
    memory[entry], memory[entry + 1] = end - entry - 1, question
    count_repeats(end - entry >> 1)
    return entry


def slot_of(entry: int) -> int:
    """The slot that holds an entry with the same key, or else the one where it would go."""
    size, code = memory[entry] + 1, 0
    for index in range(size):
        code = mixed(code, memory[entry + index])
    slot = finished(code) & v.SLOT_COUNT - 1
    while memory[v.SLOTS + slot] and not are_same_words(entry, memory[v.SLOTS + slot], size):
        slot = slot + 1 & v.SLOT_COUNT - 1
    return v.SLOTS + slot


@inlined
def flags_of(entry: int) -> int:
    return entry + 1 + memory[entry]


def keep(entry: int, end: int) -> int:
    """Copy an entry into the table, and give the copy, or 0 if there is no room.

    The second half of the table is saved for the questions that more often hit than miss.
    """
    share = 2 if memory[v.CREDIT + memory[entry + 1]] < 0 else 1
    kept, size = memory[v.NEXT_KEPT], end - entry
    words = kept - v.KEPT + (2 + v.HEADER_SIZE) * size
    if share * words > v.KEPT_SIZE or 2 * share * memory[v.FILLED] > v.SLOT_COUNT:
        return 0
    memory[slot_of(entry)], memory[v.FILLED] = kept, memory[v.FILLED] + 1
    flags, flags_at = memory[flags_of(entry)], kept + flags_of(entry) - entry
    if flags & v.FRESH and not flags & v.FLAT:
        move_words(entry, kept, size)
        memory[v.NEXT_KEPT] = kept + size
        return kept
    move_words(entry, kept, flags_at - kept)
    scratch = memory[w.NEXT_SCRATCH]
    memory[w.NEXT_SCRATCH], memory[v.END] = flags_at + 2, v.CONSTANTS
    memory[flags_at], memory[flags_at + 1] = flags | v.HELD, read_at(flags_of(entry) + 1, FROZEN)
    memory[v.NEXT_KEPT] = memory[w.NEXT_SCRATCH]
    memory[w.NEXT_SCRATCH], memory[v.END] = scratch, w.SIZE
    return kept


def answer_in(entry: int, given: int) -> int:
    at = flags_of(entry)
    flags, found = memory[at], memory[at + 1]
    if not flags & v.HELD:
        found = read_at(at + 1, CHANGEABLE if flags & v.FRESH else FROZEN)
    elif flags & v.FRESH:
        found = copied(found, kind_of(found))
    if flags & v.CHANGES:
        refill(part(given, whole(part(found, 1))), part(found, 2))
        found = part(found, 0)
    if flags & v.FREEZES:
        freeze(given)
        freeze(found)
    return iterator_over(found) if flags & v.ITERATES else found


def ask(question: int, given: int) -> int:
    """Python's answer to a question about a new tuple of values."""
    for index in range(count_of(given)):
        if is_kind(part(given, index), v.CALL):
            put(given, index, iterator_over(yielded_by(part(given, index))))
        if is_kind(part(given, index), v.ITERATOR):
            spend(part(given, index))
    entry = key_of(question, given)
    kept = memory[slot_of(entry)]
    memory[v.CREDIT + question] += 1 if kept else -1
    if not kept:
        end = call_at(memory[v.PYTHON], entry, flags_of(entry))
        if end <= 0:
            stop(-end or w.Fault.ERROR)
        kept = keep(entry, end) or allocate(end - entry)
    return answer_in(kept, given)


@fallback
def ask_of(question: int, value: int) -> int:
    return ask(question, single(value))


@fallback
def ask_of_two(question: int, first: int, second: int) -> int:
    return ask(question, pair(first, second))


# A compiled helper whose arguments repeat is run once for each, too.


@inlined
def is_worth_recalling(question: int) -> int:
    saves_room = memory[w.NEXT_SCRATCH] > v.CROWDED and memory[v.CREDIT + question] > 0
    return memory[v.SAVING + question] > -PATIENCE or saves_room


def recalled(question: int, given: int) -> int:
    """What the helper returned for these arguments before, or else UNSET."""
    entry = key_of(question, given)
    kept = 0 if memory[v.MET] & (v.READ_ONCE | 1 << v.CHOICES) else memory[slot_of(entry)]
    memory[v.CREDIT + question] += 1 if kept else -1
    memory[v.SAVING + question] -= LOOKUP_COST + WORD_COST * memory[entry]
    if not kept:
        memory[v.SAVING + question] -= KEEPING_COST + WORD_COST * memory[entry]
        return v.UNSET
    memory[v.SAVING + question] += memory[v.COST + question]
    return answer_in(kept, given)


@inlined
def cost_so_far() -> int:
    return REPEAT_COST * memory[v.REPEATS] + memory[w.NEXT_SCRATCH]


@inlined
def note_cost(question: int, before: int) -> None:
    """Take one run of a helper into the moving mean of its cost."""
    cost, mean = cost_so_far() - before, memory[v.COST + question]
    memory[v.COST + question] = 7 * mean + cost >> 3 if mean else cost
    memory[v.SAVING + question] += cost >> SPARED_SHIFT


def begin_helper(given: int) -> int:
    """Start to watch for a change to anything older than the tuple of the helper's arguments."""
    outer = memory[v.OLDEST_CHANGED]
    memory[v.OLDEST_CHANGED] = header_of(given)
    return outer


def remember(question: int, given: int, result: int, outer: int) -> int:
    """Keep the result only if the call changed nothing, and a copy of it would do as well."""
    oldest = memory[v.OLDEST_CHANGED]
    memory[v.OLDEST_CHANGED] = min(oldest, outer)
    if oldest < header_of(given):
        return result
    entry = key_of(question, given)
    if memory[v.MET] & (v.READ_ONCE | 1 << v.CHOICES):
        return result
    flags, met = 0, 0
    if is_among(result, v.MUTABLE) and header_of(given) < header_of(result) < v.KEPT:
        # Only the outermost container may be one that can change, so that no two parts are one.
        flags = v.FRESH | v.FLAT
        for index in range(count_of(result)):
            spell_within(part(result, index), flags_of(entry) + 1, w.SIZE, True)
            met |= memory[v.MET]
        if memory[header_of(result) + v.ROOM] < 0:
            return result
    end = spell_within(result, flags_of(entry) + 1, w.SIZE, True)
    if not (met if flags else memory[v.MET]) & v.UNHASHABLE:
        memory[flags_of(entry)] = flags
        keep(entry, end)
    return result
