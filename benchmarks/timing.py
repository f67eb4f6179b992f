"""Seconds and peak memory of a whole process."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


def memory(process: psutil.Process) -> int:
    """Bytes held by a process and its children; on Linux, shared pages count once."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            info = member.memory_full_info()
            total += getattr(info, "pss", info.rss)
    return total


def measure(*command: str | Path, watch: bool, expected: bytes | None = None) -> float:
    """Seconds of a whole process or, since watching slows it down, its peak bytes instead."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.1 if watch else None)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, memory(psutil.Process(process.pid)))
    if process.returncode or expected not in (None, output):
        sys.exit(f"{command} failed, or its output differs from the printed one")
    return peak if watch else time.perf_counter() - start
