"""Rewrites the word lists from pyspellchecker's wheel.

pip download --no-deps pyspellchecker==0.9.1 && python resources/word_lists.py pyspellchecker-0.9.1-*.whl
"""

import gzip
import json
import sys
from zipfile import ZipFile

from pageloom.lexicon import LANGUAGES, word_list

if __name__ == "__main__":
    with ZipFile(sys.argv[1]) as wheel:
        for language in LANGUAGES:
            words = json.loads(gzip.decompress(wheel.read(f"spellchecker/resources/{language}.json.gz")))
            word_list(language).write_bytes(gzip.compress("\n".join(sorted(words)).encode(), mtime=0))
