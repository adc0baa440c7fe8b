"""What a person at a terminal sees of slow work, and of interrupting it."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

pty = pytest.importorskip("pty")

# It waits for its input, so it is as slow as the test wants.
WAITING = [sys.executable, "-m", "auditor", "report", "-", "--out", "page.html"]
STARTING_WORKERS = """
import signal, sys
from auditor.engine.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)
workers = Workers(2)
try:
    workers.warm_up("json")
    print("started", flush=True)
    sys.stdin.read()
except KeyboardInterrupt:
    workers.close()
"""
SLOW_WORKER = """
import signal
from auditor.engine.workers import Workers
signal.signal(signal.SIGINT, signal.default_int_handler)
workers = Workers(2)
try:
    list(workers.map_slow(exec, ["import time; print('started', flush=True); time.sleep(30); print('finished')"]))
except KeyboardInterrupt:
    workers.close()
"""


def test_slow_work_shows_on_a_terminal_and_not_in_a_pipe(tmp_path):
    screen, terminal = pty.openpty()
    options = {"stdin": subprocess.PIPE, "cwd": tmp_path, "env": {**os.environ, "TERM": "xterm"}}
    piped = subprocess.Popen(WAITING, stderr=subprocess.PIPE, **options)
    seen = subprocess.Popen(WAITING, stderr=terminal, **options)
    os.close(terminal)
    shown = b""
    while shown.count(b"Working") < 10:
        shown += os.read(screen, 4096)
    seen.communicate(b"")
    os.close(screen)
    assert piped.communicate(b"")[1].decode().splitlines() == [
        "error: standard input: empty; the command that was to write it may have failed"
    ]


def test_an_interrupt_while_workers_start_prints_no_traceback():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = psutil.Popen([sys.executable, "-c", STARTING_WORKERS], **pipes, start_new_session=True)
    assert process.stdout.readline() == b"started\n"
    # Over and over, so that one lands in each stage of the workers' start-up.
    workers = [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]
    for _ in range(100):
        for worker in workers:
            worker.send_signal(signal.SIGINT)
        psutil.wait_procs(workers, timeout=0.005)
    assert workers and all(worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == b""


def test_an_interrupt_stops_a_workers_slow_call():
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([sys.executable, "-c", SLOW_WORKER], **pipes, start_new_session=True)
    assert process.stdout.readline() == b"started\n"
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate() == (b"", b"")
