"""The words of each script's languages, as the reader looks them up."""

from pathlib import Path

from pageloom.reading.builtin.ocr.word_lists import packed
from pageloom_training.ocr.courses import Course
from pageloom_training.ocr.traineddata import read_words


def word_filter(course: Course, tessdata: Path) -> bytes:
    """The lists of whole scripts are too large, and too full of misspellings."""
    paths = (tessdata / f"{name}.traineddata" for name in course.word_lists if name.islower())
    return packed({word.lower() for path in paths for word in read_words(path) if not word.isascii()})
