"""What the system is asked to see to for a worker: that it leaves no dump, and ends with its parent."""

import ctypes
import sys

if sys.platform == "win32":
    from ctypes import wintypes
    from functools import cache

    _NO_ERROR_REPORTS = 0x8003  # no dialogs, and no dump for Windows Error Reporting
    _EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
    _MAY_JOIN_A_JOB = 0x0101  # the rights to set a process's quota and to end it
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64 bits, with a name for the one field that we set."""

        _fields_ = (("times", ctypes.c_int64 * 2), ("flags", wintypes.DWORD), ("rest", ctypes.c_uint64 * 15))

    @cache
    def _job() -> wintypes.HANDLE:
        """Windows closes it when this process ends, however that happens."""
        job, limits = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None)), _Limits(flags=_KILL_ON_CLOSE)
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
        return job

    def adopt(worker: int) -> None:
        process = wintypes.HANDLE(_kernel.OpenProcess(_MAY_JOIN_A_JOB, False, worker))
        _kernel.AssignProcessToJobObject(_job(), process)
        _kernel.CloseHandle(process)

    def confine_self() -> None:
        _kernel.SetErrorMode(_NO_ERROR_REPORTS)

else:
    import resource
    import signal

    _SET_PARENT_DEATH_SIGNAL = 1

    def adopt(worker: int) -> None:
        """In the parent, with the worker's process id. Only Windows needs it."""

    def confine_self() -> None:
        """In the worker. A dump would hold the document, and native code that hangs cannot end itself."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
