"""Files that ship with Pageloom."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.pdf")
SCHEMA = Path(__file__).with_name("document.schema.json")
LAYOUT_WEIGHTS = Path(__file__).with_name("layout.npz")
OCR_NETWORKS = Path(__file__).with_name("ocr")
WORD_LISTS = Path(__file__).with_name("words")
CATALOGUE = Path(__file__).with_name("models.json")
STAMP_FONT = Path(__file__).with_name("fonts") / "DejaVuSans-digits.ttf"
GLYPHLESS_FONT = Path(__file__).with_name("fonts") / "glyphless.ttf"
SRGB_PROFILE = Path(__file__).with_name("colors") / "srgb.icc"
CMYK_PROFILE = Path(__file__).with_name("colors") / "cmyk.icc"
HELP = Path(__file__).with_name("help")
ICONS = Path(__file__).with_name("icons")
TRANSLATIONS = Path(__file__).with_name("translations")
MODEL_CHECK = Path(__file__).with_name("model_check")
