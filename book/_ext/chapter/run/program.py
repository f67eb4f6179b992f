"""The part of a page that runs, and running it through nbclient.

A program holds no prose, so a page's result stays valid while its author works on the sentences.
"""

import json
from dataclasses import asdict, dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4

from chapter.run.kernels import Kernels

TAGS = {"raises-exception", "skip-execution"}  # those that nbclient reads


@dataclass
class Step:
    """A code cell, and the `{eval}` expressions between it and the next."""

    source: str = ""
    tags: list[str] = field(default_factory=list)
    expressions: list[str] = field(default_factory=list)


@dataclass
class Program:
    """The first step has no code: it holds the expressions above the first cell."""

    steps: list[Step]
    timeout: int | None
    allow_errors: bool

    def __str__(self) -> str:
        return json.dumps(asdict(self))


@dataclass
class Result:
    """`steps` has `outputs`, `values` and false `claims` for each step that was reached.

    `failure` says why the last of them ended the run. The rest are the files that the page touched.
    """

    steps: list[dict[str, Any]] = field(default_factory=list)
    failure: str = ""
    read: dict[str, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)


async def run(program: Program, folder: Path, kernels: Kernels) -> Result:
    cells = [v4.new_code_cell(s.source, metadata={"tags": s.tags}) for s in program.steps]
    result, manager = Result(), await kernels.start(folder)
    client = NotebookClient(
        NotebookNode(cells=cells, metadata={}),
        manager,
        timeout=program.timeout,
        allow_errors=program.allow_errors,
        record_timing=False,
        shell_timeout_interval=1,
    )
    client.log.disabled = True  # what it would log is in the result
    try:
        await client.async_start_new_kernel_client()
        for index in range(len(cells)):
            await take_step(client, program, index, result)
    except CellExecutionError as error:
        traceback = error.traceback.split("------------------\n")[-1].strip("-\n")
        result.failure = f"Die Zelle bricht ab.\n{traceback}"
    except CellTimeoutError:
        result.failure = (
            f"Die Zelle rechnet länger als {program.timeout} Sekunden. "
            "Mehr Zeit erlaubt execute.timeout in _config.yml."
        )
    except DeadKernelError:
        result.failure = "Python endete mitten in dieser Zelle, vielleicht aus Mangel an Speicher."
    finally:
        if client.kc:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
    for step, cell in zip(result.steps, cells, strict=False):
        step["outputs"] = joined_streams(cell.outputs)
    return result


async def take_step(client: NotebookClient, program: Program, index: int, result: Result) -> None:
    result.steps.append({"values": [], "claims": []})
    try:
        await client.async_execute_cell(client.nb.cells[index], index)
    except CellExecutionError:
        result.steps[-1]["claims"] = (await ask(client, [], False))["claims"]
        raise
    expect_error = any("raises-exception" in s.tags for s in program.steps[index + 1 : index + 2])
    report = await ask(client, program.steps[index].expressions, expect_error)
    result.steps[-1] = {"values": report["values"], "claims": report["claims"]}
    result.read, result.written = report["read"], report["written"]


async def ask(client: Any, expressions: list[str], expect_error: bool) -> dict[str, Any]:
    """See `inside.kernel.Witness`."""
    question = f"get_ipython().witness.report({expressions!r}, {expect_error})"
    while True:
        request = client.kc.execute("", silent=True, user_expressions={"report": question})
        reply = (await client.async_wait_for_reply(request))["content"]
        if reply["status"] != "aborted":  # as is all that follows an error too closely
            return reply["user_expressions"]["report"]["data"]["application/json"]


def joined_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Where a kernel breaks printed text into messages depends on the clock."""
    joined = []
    for name, group in groupby(outputs, key=lambda output: output.get("name")):
        if name:
            joined.append(v4.new_output("stream", name=name, text="".join(o.text for o in group)))
        else:
            joined += group
    return joined
