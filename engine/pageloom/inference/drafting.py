"""Guesses a model's next tokens from a draft of its reply, so that several can be checked in one step."""

from collections import defaultdict
from collections.abc import Callable, Sequence

LONGEST_GUESS = 15  # tokens; a recurrent model keeps a copy of its state for each

StepCost = Callable[[int], float]  # of a step with that many guesses, against a step with none

_CONTEXT = 3  # tokens by which the place in the draft is found again
_NEARBY = 24  # within which a single token is enough for that
_RUNS = (1, 2, 4, 8, 16)
_MEMORY = 0.98


def cpu_cost(guesses: int) -> float:
    return 1 + 0.3 * guesses


def gpu_cost(guesses: int) -> float:
    return 1 + 0.05 * guesses


class Drafter:
    """It follows every token, guessed or not, so a bad draft shows itself without being tried."""

    def __init__(self, draft: Sequence[int], cost: StepCost) -> None:
        self._draft, self._cost = draft, cost
        self._ends: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for end in range(1, len(draft) + 1):
            for length in range(1, min(_CONTEXT, end) + 1):
                self._ends[tuple(draft[end - length : end])].append(end)
        self._place = self._run = 0  # of the next token in the draft, and how many before it were right
        self._recent: tuple[int, ...] = ()
        # How often the draft was right, and asked, after runs of each length.
        self._record = [(1.0 + index, 2.0 + index) for index in range(len(_RUNS) + 1)]

    def follow(self, token: int) -> None:
        self._recent = (*self._recent, token)[-_CONTEXT:]
        is_right = self._place < len(self._draft) and self._draft[self._place] == token
        right, asked = self._record[_grade(self._run)]
        self._record[_grade(self._run)] = right * _MEMORY + is_right, asked * _MEMORY + 1
        self._place, self._run = (self._place + 1, self._run + 1) if is_right else self._found_again()

    def guess(self) -> Sequence[int]:
        """As many tokens as give the most text for the time."""
        rest = self._draft[self._place : self._place + LONGEST_GUESS]
        best, best_rate, chance, expected = 0, 1.05, 1.0, 1.0
        for count in range(1, len(rest) + 1):
            right, asked = self._record[_grade(self._run + count - 1)]
            chance *= right / asked
            expected += chance
            if (rate := expected / self._cost(count)) > best_rate:
                best, best_rate = count, rate
        return rest[:best]

    def _found_again(self) -> tuple[int, int]:
        for length in range(len(self._recent), 0, -1):
            ends = self._ends.get(self._recent[-length:], [])
            ends = [end for end in ends if length > 1 or 0 < end - self._place < _NEARBY]
            if ends:  # the text goes on more often than it goes back
                return min(ends, key=lambda end: max(end - self._place, 4 * (self._place - end))), length - 1
        return self._place, 0


def _grade(run: int) -> int:
    return sum(run >= least for least in _RUNS)
