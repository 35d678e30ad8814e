"""What is in doubt about a result. Each finding points at a block, a page or the whole file."""

from dataclasses import dataclass
from enum import StrEnum

from pageloom.document.model.geometry import Box
from pageloom.messages import Code, Message

_OUTAGES = (Code.CANNOT_RUN, Code.SERVER_FAILED, Code.SERVER_BROKE_OFF, Code.REPLY_CANCELLED)


class FindingKind(StrEnum):
    FILE_REPAIRED = "file_repaired"
    PAGE_FAILED = "page_failed"
    UNREADABLE_TEXT = "unreadable_text"
    LOW_CONFIDENCE = "low_confidence"
    TEXT_LAYER_REPLACED = "text_layer_replaced"
    UNKNOWN_CHARACTERS = "unknown_characters"
    READERS_DISAGREE = "readers_disagree"
    FORMULA_AS_PICTURE = "formula_as_picture"
    BROKEN_FORMULA = "broken_formula"
    TEXT_RESTORED = "text_restored"
    UNSUPPORTED_TEXT = "unsupported_text"
    MODEL_FALLBACK = "model_fallback"
    STRUCTURERS_DISAGREE = "structurers_disagree"
    UNCERTAIN_JOIN = "uncertain_join"
    OTHER_SOURCE = "other_source"
    PICTURE_MISSING = "picture_missing"
    EDIT_NOT_APPLIED = "edit_not_applied"
    HIDDEN_TEXT = "hidden_text"
    ATTACHMENT = "attachment"
    FORM_DATA = "form_data"
    TEXT_MISSING = "text_missing"
    TEXT_ADDED = "text_added"
    DOUBTFUL_STRUCTURE = "doubtful_structure"
    WRONG_ARITHMETIC = "wrong_arithmetic"
    AMOUNT_AS_TEXT = "amount_as_text"


class Question(StrEnum):
    IS_HEADING = "is_heading"
    PARENT = "parent"
    CONTINUATION = "continuation"
    OWNER = "owner"
    TABLE_ABOVE = "table_above"


@dataclass(frozen=True, slots=True)
class Answer:
    """What another structurer says of a block: which other block it belongs with, if any."""

    question: Question
    block: str | None = None
    cut_columns: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Finding:
    """`readings` holds the texts in question, the one in the output first."""

    kind: FindingKind
    message: Message
    page: int | None = None
    block: str | None = None
    readings: tuple[str, ...] = ()
    other_answer: Answer | None = None
    box: Box | None = None  # where to look, if that is not the whole block or page

    @property
    def is_outage(self) -> bool:
        """A model was down, as opposed to failing at this page, so another try may end differently."""
        cause = self.message.parameters.get("cause")
        return (
            self.kind is FindingKind.MODEL_FALLBACK and isinstance(cause, Message) and cause.code in _OUTAGES
        )
