"""How the published models would run on this computer, before they are downloaded."""

from enum import Enum, auto

from pageloom.inference.hardware import EXTRAS, Hardware

_GPU_BYTES = 6e9  # the larger model with one request, which an 8 GB card has free beside a desktop
_CPU_BYTES = 3e9  # OvisOCR2 beside one worker


class Prospect(Enum):
    NO_RUNTIME = auto()
    LITTLE_MEMORY = auto()
    CPU = auto()
    GPU = auto()


def prospect_without_gpu(hardware: Hardware | None = None) -> Prospect:
    hardware = hardware or Hardware()
    if not any(map(hardware.has, EXTRAS)):
        return Prospect.NO_RUNTIME
    return Prospect.CPU if hardware.free_memory() >= _CPU_BYTES else Prospect.LITTLE_MEMORY


def prospect(hardware: Hardware) -> Prospect:
    """This loads the runtimes, and so is for a worker."""
    gpus = (hardware.gpu(runtime) for runtime in EXTRAS if hardware.has(runtime))
    has_card = any(gpu and not gpu.is_integrated and gpu.free >= _GPU_BYTES for gpu in gpus)
    return Prospect.GPU if has_card else prospect_without_gpu(hardware)
