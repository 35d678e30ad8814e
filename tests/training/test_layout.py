import shutil

import numpy as np
import pytest

from pageloom.reading.builtin.layout_model.features import graph_of
from pageloom.reading.builtin.layout_model.network import Role, forward
from pageloom.reading.builtin.layout_model.prediction import predict
from pageloom_resources import LAYOUT_WEIGHTS
from pageloom_training.layout.documents.kinds import PAPERS, document
from pageloom_training.layout.example import Fact, load_examples
from pageloom_training.layout.labelling import example_of
from pageloom_training.layout.printing.programs import by_libreoffice


def right_roles(examples, roles_of):
    return np.concatenate(
        [roles_of(e.facts).argmax(axis=1) == e.truth[:, Fact.ROLE] for e in examples]
    ).mean()


def test_documents_follow_from_their_seed():
    first, again, other = (document(seed, PAPERS[0], is_for_browser=True) for seed in "aab")
    assert first == again != other


def test_one_command_makes_pages_and_fits_a_network_that_the_reader_can_run(chromium, train, tmp_path):
    train("layout", "-o", tmp_path, "--documents", 12, "--steps", 25, "--seed", 99)
    (batch,) = (tmp_path / "pages").iterdir()
    examples, weights, shipped = (
        load_examples(batch),
        np.load(tmp_path / "layout.npz"),
        np.load(LAYOUT_WEIGHTS),
    )
    assert {name: weights[name].shape for name in weights} == {name: shipped[name].shape for name in shipped}
    assert (
        right_roles(examples, lambda facts: forward(dict(weights), *graph_of(facts))[0][:, : len(Role)]) > 0.6
    )
    # The shipped weights still fit the features, on pages that they have not seen.
    assert right_roles(examples, lambda facts: predict(facts).roles) > 0.9


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice's soffice on the path")
def test_truth_comes_through_word_files_and_workbooks():
    examples = [example for printed in by_libreoffice("99", 10) if (example := example_of(*printed))]
    assert len(examples) >= 10
    assert right_roles(examples, lambda facts: predict(facts).roles) > 0.9
