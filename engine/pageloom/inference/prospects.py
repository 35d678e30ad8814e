"""How the published models would run on this computer, before they are downloaded."""

from enum import Enum, auto

from pageloom.inference.hardware import EXTRAS, Hardware

_GPU_BYTES = 7.5e9  # the peak of the larger model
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
    rooms = (hardware.free_gpu_memory(runtime) or 0 for runtime in EXTRAS if hardware.has(runtime))
    return Prospect.GPU if any(room >= _GPU_BYTES for room in rooms) else prospect_without_gpu(hardware)
