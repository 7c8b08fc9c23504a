"""The supervised process: runs one job after another, and never outlives its supervisor."""

import fcntl
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection


def _die_with_supervisor(lifeline: int) -> None:
    """Nothing is ever written to `lifeline`; it closes when the supervisor's process ends."""

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    if sys.platform == "linux":  # the kernel sends the signal, even while a fit holds the interpreter's lock
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=wait, daemon=True).start()


def main(channel: int, lifeline: int) -> None:
    os.set_inheritable(channel, False)
    os.set_inheritable(lifeline, False)
    _die_with_supervisor(lifeline)
    from fsparity.study.workers.serving import serve  # slow to import, so after the lifeline is set

    serve(Connection(channel))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
