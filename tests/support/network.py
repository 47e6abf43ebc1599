"""A network with nothing in it but loopback, for programs that would otherwise call home."""

from __future__ import annotations

import contextlib
import ctypes
import os
import socket
import struct
import sys
import warnings

_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1


@contextlib.contextmanager
def loopback_only():
    """Move this thread, and the threads and processes it starts, into a new network namespace.

    That takes Linux and root, which `tests/run.py` gets from a user namespace. Elsewhere it warns.
    """
    with contextlib.ExitStack() as stack:
        if sys.platform != "linux" or not _enter_namespace(stack):
            warnings.warn("no network namespace: only proxy settings keep the clients offline", stacklevel=1)
        yield


def _enter_namespace(stack):
    import fcntl

    libc = ctypes.CDLL(None, use_errno=True)
    outside = stack.enter_context(open("/proc/thread-self/ns/net", "rb"))  # noqa: SIM115
    if libc.unshare(_CLONE_NEWNET) != 0:
        return False

    @stack.callback
    def leave():
        if libc.setns(outside.fileno(), _CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    return True
