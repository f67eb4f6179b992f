"""Load the libraries once, then fork a kernel for each line of input and print its process id.

When the input ends, because the build has ended in whatever way, all kernels end too.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

from chapter.run.inside import kernel


def become_kernel(arguments: list[str], folder: str) -> None:
    try:
        os.setsid()  # so that what a cell starts ends with it
        os.chdir(folder)
        for stream in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        kernel.main(arguments)
    finally:
        os._exit(1)


def main(modules: list[str]) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # a library may print while it loads
    for module in modules:
        with suppress(ImportError):  # a page that needs it will say so
            import_module(module)
    kernels: set[int] = set()
    try:
        for line in sys.stdin:
            kernels -= {pid for pid in kernels if os.waitpid(pid, os.WNOHANG)[0]}
            if not (pid := os.fork()):
                answers.close()
                become_kernel(*json.loads(line))
            kernels.add(pid)
            print(pid, file=answers)
    finally:
        for pid in kernels:
            for kill in (os.kill, os.killpg):
                with suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
        os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1:])
