"""What a library entry's next turn in the queue is to do."""

from dataclasses import replace

from pageloom.export_options import ExportOptions
from pageloom.jobs.files.naming import dropped_outputs, due_outputs
from pageloom.jobs.request import Clash, Models, Request
from pageloom.library.entry import Due, Entry, Writes


def leaves_models(entry: Entry, models: Models) -> bool:
    """A new document is first read without them, so that its result comes at once."""
    return entry.reading is None and not entry.queue.reader and models.may_be_used


def next_request(entry: Entry, models: Models, options: ExportOptions, password: str | None) -> Request:
    is_second_look = entry.awaits_models
    if leaves_models(entry, models) or (entry.queue.due is Due.MODELS and not is_second_look):
        models = models.built_in()
    outputs = dropped_outputs(entry) if is_second_look else due_outputs(entry)
    if entry.queue.writes is Writes.UPDATE:  # the decimal mark may have been set since
        mark = options.decimal_mark
        outputs = [replace(o, options=replace(o.options, decimal_mark=mark)) for o in outputs]
    return Request(
        replace(models, reader=entry.queue.reader) if entry.queue.reader else models,
        formats=(),
        password=password,
        keep=True,
        again=entry.queue.due is Due.EVERYTHING,
        reads=entry.will_change or is_second_look,
        options=outputs[0].options if outputs else options,
        outputs=tuple(outputs),
        clash=Clash.ASK if is_second_look else Clash.KEEP_BOTH,  # a file that was edited just goes stale
        is_second_look=is_second_look,
    )
