"""A family of pages is one template, filled differently for each seed."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from pageloom.errors import UsageError
from pageloom_training.config import Synthetic
from pageloom_training.synthetic.browser import BadPageError
from pageloom_training.synthetic.content import Content, sentences_in
from pageloom_training.synthetic.writer import Writer

TEMPLATES = Path(__file__).with_name("templates")
FOR_TINY_MODELS = ("card", "leaflet")
FOR_DOCUMENTS = ("article", "tables", "formulas")

_ENVIRONMENT = ImmutableSandboxedEnvironment(
    autoescape=True, undefined=StrictUndefined
)  # a model may have written it


def fill(template: str, content: Content, pages: int = 1) -> str:
    try:
        return str(_ENVIRONMENT.from_string(template).render(w=Writer(content), pages=pages))
    except Exception as error:  # a template can raise anything
        raise BadPageError(f"template error ({type(error).__name__}: {str(error)[:100]})") from error


@dataclass(frozen=True)
class Families:
    settings: Synthetic
    usual: Sequence[str] = ()  # all, if empty

    @cached_property
    def templates(self) -> dict[str, str]:
        own = Path(self.settings.templates).glob("*.html") if self.settings.templates else ()
        return {file.stem: file.read_text("utf-8-sig") for file in sorted([*TEMPLATES.glob("*.html"), *own])}

    @cached_property
    def weights(self) -> Mapping[str, float]:
        if unknown := self.settings.families.keys() - self.templates.keys():
            raise UsageError(f"there is no family {min(unknown)}; choose from {', '.join(self.templates)}")
        return self.settings.families or {
            name: 1.0 for name in self.usual or self.templates if name not in FOR_TINY_MODELS
        }

    @cached_property
    def _sentences(self) -> list[str]:
        return sentences_in(Path(self.settings.texts)) if self.settings.texts else []

    def pick(self, rng: random.Random) -> str:
        return rng.choices(list(self.weights), list(self.weights.values()))[0]

    def content(self, rng: random.Random) -> Content:
        return Content(rng, rng.random() < self.settings.chinese, self._sentences)
