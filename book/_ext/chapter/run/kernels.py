"""Jupyter kernels for the pages: forked from a warm process on Linux, else started as usual."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

PYTHON = [sys.executable, "-P", "-m"]
ENVIRONMENT = {
    # Pages run side by side, and sums should not depend on the number of cores.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYTHONHASHSEED": "0",  # the order of a set
    "PYTHONOPTIMIZE": "",  # which would drop every assert
    # News of a library's next release must not stop a reader's build. Other warnings do.
    "PYTHONWARNINGS": "ignore::FutureWarning,ignore:IProgress not found",
    "SOURCE_DATE_EPOCH": "0",  # no date in a figure's files
    "TQDM_DISABLE": "1",  # nobody watches a progress bar
}


class Forked(psutil.Process):
    """What a provisioner expects of a process, for one that is not its child."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        try:
            return 0 if self.status() == psutil.STATUS_ZOMBIE else None
        except psutil.NoSuchProcess:
            return 0

    def wait(self, timeout: float | None = None) -> int:
        return 0

    def send_signal(self, sig: int) -> None:
        with suppress(psutil.NoSuchProcess):
            super().send_signal(sig)


class ForkingProvisioner(LocalProvisioner):
    kernels: "Kernels"
    process: Any

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        self.pid = self.pgid = await self.kernels.fork(cmd[len(PYTHON) + 1 :], options["cwd"])
        self.process = Forked(self.pid)
        return self.connection_info


class Manager(AsyncKernelManager):
    """Always this very Python, whatever kernels are installed under the name python3."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(argv=[*PYTHON, "chapter.run.inside.kernel", "-f", "{connection_file}"])


class Kernels:
    """`preload` names the modules that every kernel has loaded; with None, none is forked."""

    def __init__(self, import_path: Path, preload: list[str] | None, **variables: str) -> None:
        self.scratch = TemporaryDirectory(prefix="chapter-", ignore_cleanup_errors=True)
        path = [import_path, Path(__file__).parents[2], os.environ.get("PYTHONPATH")]
        self.environment = os.environ | ENVIRONMENT | variables
        self.environment["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, path)))
        self.environment["IPYTHONDIR"] = self.scratch.name  # without the user's startup files
        self.environment.pop("PYTEST_CURRENT_TEST", None)  # would lose what subprocesses print
        self.turn = asyncio.Lock()
        self.server: Any = preload is not None and subprocess.Popen(
            [*PYTHON, "chapter.run.inside.forks", *preload],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    async def fork(self, arguments: list[str], folder: str) -> int:
        async with self.turn:
            self.server.stdin.write(json.dumps([arguments, folder]).encode() + b"\n")
            loop, answered = asyncio.get_running_loop(), asyncio.Event()
            loop.add_reader(self.server.stdout, answered.set)
            try:
                await answered.wait()
            finally:
                loop.remove_reader(self.server.stdout)
            return int(self.server.stdout.readline())

    async def start(self, folder: Path) -> AsyncKernelManager:
        name = Path(self.scratch.name, uuid4().hex[:8])
        sockets = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(name)}
        manager = Manager(connection_file=f"{name}.json", **sockets)
        if self.server:
            manager.provisioner = ForkingProvisioner(
                kernel_spec=manager.kernel_spec, parent=manager
            )
            manager.provisioner.kernels = self
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        await manager.start_kernel(cwd=str(folder), env=self.environment, **silent)
        return manager

    def close(self) -> None:
        if self.server:
            self.server.kill()  # it may still be loading; its kernels are gone
            self.server.wait()
        self.scratch.cleanup()
