import random
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner
from onnx import TensorProto, helper, numpy_helper

from pageloom.reading.builtin.ocr.engine import decoded
from pageloom.reading.builtin.ocr.script_engine import fitted
from pageloom.reading.builtin.ocr.voting import text_of
from pageloom_resources import OCR_NETWORKS
from pageloom_training.cli.ocr import scripts
from pageloom_training.ocr.quantizing import quantized
from pageloom_training.ocr.script_lines import font_families, printed

TESSDATA = next(Path("/usr/share/tesseract-ocr").glob("*/tessdata"), Path())


@pytest.mark.skipif(
    not all((TESSDATA / f"{name}.traineddata").exists() for name in ("ell", "Greek")),
    reason="needs Tesseract's Greek data",
)
def test_script_network_is_rebuilt_and_reads(tmp_path):
    result = CliRunner().invoke(scripts, [str(TESSDATA), "Greek", "-o", str(tmp_path), "--lines", "64"])
    assert result.exit_code == 0, result.exception
    assert (tmp_path / "Greek.words").read_bytes() == (OCR_NETWORKS / "Greek.words").read_bytes()
    session = onnxruntime.InferenceSession(tmp_path / "Greek.onnx")
    classes = session.get_modelmeta().custom_metadata_map["classes"].split("\n")
    font = next(path for family in font_families("el") for path in family if path.endswith("DejaVuSerif.ttf"))
    image = printed([["καλό"], ["ταξίδι"], ["2031"]], [font], False, random.Random(1))
    line = fitted(np.asarray(image, np.float32)[20:70] / 127.5 - 1, 36, 0.05, 1)[0]
    assert (
        text_of(decoded(session.run(None, {"line": line[None, None]})[0][0], classes, 1))
        == "καλό ταξίδι 2031"
    )
    assert "€" in classes


def test_quantized_network_gives_nearly_the_same(tmp_path):
    rng = np.random.default_rng(1)
    shapes = {"up": (32, 8, 1, 1), "up_bias": (32,), "down": (8, 32, 1, 1), "down_bias": (8,)}
    weights = [
        numpy_helper.from_array(rng.normal(size=shape).astype("f"), name) for name, shape in shapes.items()
    ]
    nodes = [
        helper.make_node("Conv", ["x", "up", "up_bias"], ["wide"]),
        helper.make_node("Gelu", ["wide"], ["bent"]),
        helper.make_node("Conv", ["bent", "down", "down_bias"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 8, 6, 6]) for name in "xy")
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(
        helper.make_graph(nodes, "two", [x], [y], weights), opset_imports=versions, ir_version=9
    )
    (path := tmp_path / "two.onnx").write_bytes(model.SerializeToString())
    samples = rng.normal(size=(9, 1, 8, 6, 6)).astype("f")
    small = quantized(path, samples[1:])
    exact, near = (
        onnxruntime.InferenceSession(each.SerializeToString()).run(None, {"x": samples[0]})[0]
        for each in (model, small)
    )
    assert "Conv" not in {node.op_type for node in small.graph.node}
    assert np.abs(exact - near).mean() < 0.03 * np.abs(exact).mean()
