"""Guesses a model's next tokens from a draft of its reply, so that several can be checked in one step."""

from collections import defaultdict
from collections.abc import Callable, Sequence

LONGEST_GUESS = 15  # tokens; a recurrent model keeps a copy of its state for each

StepCost = Callable[[int], float]  # of a step with that many guesses, against a step with none

_CONTEXT = 4  # tokens by which the place is found again
_NEARBY = 24  # within which a single token is enough for that
_RUNS = (1, 2, 4, 8, 16)
_MEMORY = 0.98


def cpu_cost(guesses: int) -> float:
    """llama.cpp multiplies four tokens at a time, so a step of five costs nearly as much as one of eight."""
    return 1 + 0.45 * guesses if guesses < 2 else 1 + 1.15 * (guesses // 4 + 1)


def gpu_cost(guesses: int) -> float:
    return 1 + 0.05 * guesses


class _Trail:
    """A place in some tokens, which keeps up with the reply, and knows how often it has been right."""

    def __init__(self, tokens: Sequence[int]) -> None:
        self._tokens: list[int] = []
        self._ends: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self._place = self._run = 0  # of the next token, and how many before it were right
        # How often it was right, and asked, after runs of each length.
        self._record = [(1.0 + index, 2.0 + index) for index in range(len(_RUNS) + 1)]
        for token in tokens:
            self.extend(token)

    def extend(self, token: int) -> None:
        self._tokens.append(token)
        for length in range(1, min(_CONTEXT, len(self._tokens)) + 1):
            self._ends[tuple(self._tokens[-length:])].append(len(self._tokens))

    def follow(self, recent: tuple[int, ...]) -> None:
        is_right = self._tokens[self._place : self._place + 1] == [recent[-1]]
        right, asked = self._record[_grade(self._run)]
        self._record[_grade(self._run)] = right * _MEMORY + is_right, asked * _MEMORY + 1
        self._place, self._run = (self._place + 1, self._run + 1) if is_right else self._found_again(recent)

    def offer(self, cost: StepCost) -> tuple[float, list[int]]:
        """The tokens that give the most text for the time, after that rate."""
        rest = self._tokens[self._place : self._place + LONGEST_GUESS]
        best, best_rate, chance, expected = 0, 1.05, 1.0, 1.0
        for count in range(1, len(rest) + 1):
            right, asked = self._record[_grade(self._run + count - 1)]
            chance *= right / asked
            expected += chance
            if (rate := expected / cost(count)) > best_rate:
                best, best_rate = count, rate
        return best_rate, rest[:best]

    def _found_again(self, recent: tuple[int, ...]) -> tuple[int, int]:
        for length in range(len(recent), 0, -1):
            ends = self._ends.get(recent[-length:], [])
            ends = [end for end in ends if length > 1 or 0 < end - self._place < _NEARBY]
            if ends:  # the text goes on more often than it goes back
                return min(ends, key=lambda end: max(end - self._place, 4 * (self._place - end))), length - 1
        return self._place, 0


class Drafter:
    """It follows every token, guessed or not, so a bad draft shows itself without being tried.

    The reply so far is a second draft, as formulas and table rows repeat themselves. Without a first
    there are no guesses at all, since not every model can take one back.
    """

    def __init__(self, draft: Sequence[int], cost: StepCost) -> None:
        self._draft, self._reply, self._cost = _Trail(draft), _Trail(()), cost
        self._recent: tuple[int, ...] = ()
        self._may_guess = bool(draft)

    def follow(self, token: int) -> None:
        self._recent = (*self._recent, token)[-_CONTEXT:]
        self._draft.follow(self._recent)
        self._reply.follow(self._recent)
        self._reply.extend(token)

    def guess(self) -> Sequence[int]:
        if not self._may_guess:
            return []
        return max(self._draft.offer(self._cost), self._reply.offer(self._cost))[1]


def _grade(run: int) -> int:
    return sum(run >= least for least in _RUNS)
