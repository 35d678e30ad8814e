"""Trains one of Tesseract's line recognisers further, on office print and on the characters that it lacks."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, groupby, islice
from pathlib import Path

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn

from pageloom.reading.builtin.ocr.script_engine import fitted
from pageloom_training.ocr.courses import Course
from pageloom_training.ocr.script_lines import Writer, font_families, printed, worn
from pageloom_training.ocr.traineddata import Layer, Matrix, Recogniser

_GATES = (1, 2, 0, 3)  # Tesseract's input, forget, cell and output gates, in the order that torch wants
_BATCH, _POOL = 8, 64  # lines; a pool is sorted by width and cut into batches
_RATE, _ADDED_RATE = 1.5e-3, 2e-2
_USUAL = 4  # more times that a usual font is drawn
_LEAST_LIKENESS = 0.6  # of the published network's reading to the text. Fonts below it are ornaments.

Sample = tuple[Tensor, list[int]]


def _flat(layer: Layer) -> list[Layer]:
    """Those that have weights."""
    return [layer] if layer.matrices else [each for inner in layer.inner for each in _flat(inner)]


def _floats(*matrices: Matrix) -> Tensor:
    return torch.tensor(np.vstack([each.whole * each.scales[:, None] for each in matrices]))


def _matrix(weights: Tensor) -> Matrix:
    values = weights.detach().numpy()
    scales = np.maximum(np.abs(values).max(axis=1), 1e-6) / 127
    return Matrix((values / scales[:, None]).round().astype(np.int8), scales)


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, layers: Layer, added: int) -> None:
        super().__init__()
        first, *middle, last = _flat(layers)
        self.first, self.last = (nn.Parameter(_floats(*each.matrices)) for each in (first, last))
        self.added = nn.Parameter(self.last.detach().mean(dim=0).repeat(added, 1))
        self.lstms = nn.ModuleList()
        for layer in middle:
            weights = _floats(*(layer.matrices[gate] for gate in _GATES))
            size = len(weights) // 4
            self.lstms.append(lstm := nn.LSTM(weights.shape[1] - size - 1, size))
            parts = weights[:, : lstm.input_size], weights[:, lstm.input_size : -1], weights[:, -1]
            for own, part in zip(lstm.parameters(), (*parts, torch.zeros(4 * size)), strict=True):
                own.data = part.contiguous()

    def forward(self, lines: Tensor) -> Tensor:
        kernel = self.first[:, :-1].reshape(-1, 1, 3, 3).transpose(2, 3)
        flow = nn.functional.max_pool2d(nn.functional.conv2d(lines, kernel, self.first[:, -1], padding=1), 3)
        lines_at_once, depth, height, width = flow.shape
        flow = self.lstms[0](flow.tanh().permute(2, 3, 0, 1).reshape(height, -1, depth))[0][-1]
        flow = self.lstms[1](flow.view(width, lines_at_once, -1))[0]
        flow = self.lstms[3](self.lstms[2](flow.flip(0))[0].flip(0))[0]
        last = torch.cat([self.last, self.added])
        return nn.functional.linear(flow, last[:, :-1], last[:, -1]).log_softmax(-1)

    def written_into(self, layers: Layer) -> Layer:
        matrices = [[_matrix(self.first)]]
        for lstm in self.lstms:
            inputs, states, bias, more = lstm.parameters()
            gates = torch.cat([inputs, states, (bias + more)[:, None]], dim=1).chunk(4)
            matrices.append([_matrix(gates[_GATES.index(gate)]) for gate in range(4)])
        matrices.append([_matrix(torch.cat([self.last, self.added]))])

        def rewritten(layer: Layer) -> Layer:
            own = matrices.pop(0) if layer.matrices else []
            return replace(layer, matrices=own, inner=[rewritten(inner) for inner in layer.inner])

        return rewritten(layers)


def tuned(published: Recogniser, course: Course, tessdata: Path, lines: int, seed: int) -> Recogniser:
    rng, classes = random.Random(seed), [*published.classes, *course.added]
    network, height = _Network(published.layers, len(course.added)), published.layers.inner[0].numbers[1]
    writer, latin = Writer(course, classes, tessdata, rng), font_families("el")

    def sample(font: str) -> Sample | None:
        words = writer.line(rng.choice((1, 8, 16, 22, 26, 30)))
        image = printed(
            words, [font, *(rng.choice(rng.choice(latin)) for _ in range(2))], writer.is_backwards, rng
        )
        found = image and fitted(worn(image, rng), height, rng.uniform(0.01, 0.18), rng.uniform(0.9, 1.15))
        return (torch.tensor(found[0]), writer.spelt(writer.as_printed(words)) or []) if found else None

    def plainness(family: list[str]) -> float:
        samples = [found for _ in range(6) if (found := sample(family[0]))]
        with torch.no_grad():
            readings = [network(line[None, None])[:, 0].argmax(-1).tolist() for line, _ in samples]
        read = [code for reading in readings for code, _ in groupby(reading) if classes[code]]
        stated = [code for _, codes in samples for code in codes]
        return Levenshtein.normalized_similarity(read, stated) * (len(samples) > 2)

    likenesses = [(family, plainness(family)) for family in font_families(course.locale)]
    families = [family for family, likeness in likenesses if likeness > _LEAST_LIKENESS]
    families += [
        family for family in families if any(name in family[0] for name in course.usual_fonts)
    ] * _USUAL
    samples = filter(None, (sample(rng.choice(rng.choice(families))) for _ in count()))
    batches = (batch for _ in range(lines // _POOL) for batch in _batches(list(islice(samples, _POOL)), rng))
    _train(network, batches, lines // _BATCH, published.blank)
    return Recogniser(network.written_into(published.layers), classes, published.blank)


def _batches(pool: list[Sample], rng: random.Random) -> list[list[Sample]]:
    pool.sort(key=lambda sample: sample[0].shape[1])
    batches = [pool[start : start + _BATCH] for start in range(0, len(pool), _BATCH)]
    return rng.sample(batches, len(batches))


def _train(network: _Network, batches: Iterator[list[Sample]], steps: int, blank: int) -> None:
    old = [each for each in network.parameters() if each is not network.added]
    optimizer = torch.optim.Adam([{"params": old}, {"params": [network.added], "lr": _ADDED_RATE}], _RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / 50, 1) * (1 - n / steps))
    for batch in batches:
        width = max(line.shape[1] for line, _ in batch)
        lines = torch.stack(
            [nn.functional.pad(line, (0, width - line.shape[1]), value=1) for line, _ in batch]
        )
        lengths = [line.shape[1] // 3 for line, _ in batch], [len(codes) for _, codes in batch]
        stated = torch.tensor([code for _, codes in batch for code in codes])
        loss = nn.functional.ctc_loss(
            network(lines[:, None]), stated, *lengths, blank, "sum", zero_infinity=True
        )
        optimizer.zero_grad()
        (loss / len(batch)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
