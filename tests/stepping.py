"""Decoding with a draft, without a model."""

from pageloom.inference.drafting import Drafter, cpu_cost


def guess_counts(text, draft):
    """How many tokens are guessed in each step, when the model writes that text."""
    drafter, guessed, counts = Drafter(draft, cpu_cost), [], []
    for token in text:
        drafter.follow(token)
        if guessed[:1] == [token]:
            del guessed[0]
        else:
            guessed = list(drafter.guess())
            counts.append(len(guessed))
    return counts
