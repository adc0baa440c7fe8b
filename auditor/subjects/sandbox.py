"""Runs a Python program that may be hostile: in bubblewrap, or under a command that the user names."""

import errno
import marshal
import os
import platform
import select
import shlex
import shutil
import signal
import site
import struct
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from auditor.core import limits
from auditor.core.errors import AuditError

_HOW = (
    "Install bubblewrap (`apt-get install bubblewrap` or `dnf install bubblewrap`), or name another sandbox, "
    'as in --sandbox "docker run --rm -i --network none python:3.12"'
)
# What Python and its packages need to start. No other program can, so none is there.
_SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/zoneinfo", "/etc/ld.so.cache")
# For each processor: its number in seccomp, `clone`, and the calls that start a process or hold memory outside one:
# fork, vfork, clone3, memfd_create, shmget, msgget, semget and io_uring_setup.
_SYSTEM_CALLS = {
    "x86_64": (0xC000003E, 56, (57, 58, 435, 319, 29, 68, 64, 425)),
    "aarch64": (0xC00000B7, 220, (435, 279, 194, 186, 190, 425)),
}


class Ended(NamedTuple):
    # With standard error.
    output: bytes
    status: int
    # The limit at which it was stopped, as a phrase.
    limit: str = ""


class Sandbox:
    def __init__(self, command: str | None = None) -> None:
        """Raises AuditError where there is none."""
        try:
            self._words = shlex.split(command or "bwrap")
        except ValueError as error:
            raise AuditError(f"--sandbox cannot be read as a command: {error}") from None
        found = shutil.which(self._words[0]) if self._words and os.name == "posix" else None
        if not found or not (command or platform.machine() in _SYSTEM_CALLS):
            lack = f"there is no command '{command}'" if command else "there is no bubblewrap that can be used"
            raise AuditError(f"--execute needs a sandbox, and {lack}. {_HOW}")
        self._words[0], self._is_named = str(Path(found).absolute()), bool(command)
        # Where the program finds the packages that are installed with this tool.
        self.packages: list[str] = []
        self._words += ["python3"] if command else self._bubblewrap()

    def run(self, program: str, given: bytes, stopping: threading.Event) -> Ended:
        """`given` is its standard input."""
        with ExitStack() as held:
            words, kept = [*self._words, "-s", "-B", "-c", program], []
            if not self._is_named:
                kept = [held.enter_context(_file_of(each)).fileno() for each in (_one_process(), _compiled(program))]
                start = f"import marshal; exec(marshal.loads(open({kept[1]}, 'rb').read()))"
                words = [self._words[0], "--seccomp", str(kept[0]), *self._words[1:], "-S", "-B", "-c", start]
            process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=held.enter_context(tempfile.TemporaryDirectory()) if self._is_named else "/",
                env={"PATH": os.environ.get("PATH", os.defpath), "PYTHONHASHSEED": "0"},
                pass_fds=kept,
                start_new_session=True,
                bufsize=0,
            )
            with process:
                try:
                    output, limit = _exchange(process, given, stopping)
                finally:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)
            return Ended(output, process.returncode, limit)

    def refusal(self, ended: Ended) -> AuditError:
        said = ended.output.decode(errors="replace").strip()[-300:] or ended.limit or f"exit status {ended.status}"
        return AuditError(f"--execute needs a sandbox, and {self._words[0]} did not start Python: {said}. {_HOW}")

    def _bubblewrap(self) -> list[str]:
        """Python is mounted at a path of its own, since it is often installed in a home folder."""
        offered = subprocess.run([self._words[0], "--help"], capture_output=True, text=True, check=False).stdout
        words = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"]
        links = {path: os.readlink(path) for path in _SYSTEM if Path(path).is_symlink()}  # noqa: PTH115
        words += (word for path, target in links.items() for word in ("--symlink", target, path))
        mounts = {path: path for path in _SYSTEM if path not in links}
        mounts["/python/bin/python3"] = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
        for library in {"lib", sys.platlibdir, Path(sysconfig.get_path("stdlib")).parent.name}:
            mounts[f"/python/{library}"] = str(Path(sys.base_prefix, library))
        for number, folder in enumerate(site.getsitepackages()):
            self.packages.append(f"/packages/{number}")
            mounts[self.packages[-1]] = folder
        words += (word for inside, outside in mounts.items() for word in ("--ro-bind-try", outside, inside))
        # A bubblewrap that cannot limit a folder's size gives none to write in.
        words += ["--size", str(limits.CODE_FILE_BYTES), "--tmpfs"] if "--size" in offered else ["--dir"]
        words += ["/tmp", "--chdir", "/tmp", "--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"]
        variables = {"PATH": "/python/bin", "LD_LIBRARY_PATH": "/python/lib", "PYTHONHOME": "/python"}
        variables |= {"HOME": "/tmp", "LC_ALL": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        words += (word for pair in variables.items() for word in ("--setenv", *pair))
        return [*words, "/python/bin/python3"]


def _exchange(process: subprocess.Popen[bytes], given: bytes, stopping: threading.Event) -> tuple[bytes, str]:
    assert process.stdin and process.stdout
    os.set_blocking(process.stdin.fileno(), False)
    output, deadline = bytearray(), time.monotonic() + limits.CODE_SECONDS
    while time.monotonic() < deadline and not stopping.is_set():
        readable, writable, _ = select.select([process.stdout], [process.stdin] if given else [], [], 0.1)
        if writable:
            try:
                given = given[process.stdin.write(given) or 0 :]
            except BrokenPipeError:
                given = b""
            if not given:
                process.stdin.close()
        if readable:
            if not (more := process.stdout.read(limits.MIB)):
                return bytes(output), ""
            output += more
            if len(output) > limits.CODE_OUTPUT_BYTES:
                return bytes(output), f"{limits.CODE_OUTPUT_BYTES // limits.MIB} MiB of output"
    return bytes(output), f"{limits.CODE_SECONDS:g} s"


def _file_of(content: bytes) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


@cache
def _compiled(program: str) -> bytes:
    """Compiling it in each sandbox would take a third of a small task's time."""
    return marshal.dumps(compile(program, "<string>", "exec", dont_inherit=True))


@cache
def _one_process() -> bytes:
    """A seccomp program that allows threads and no second process. RLIMIT_NPROC would not bind root."""
    processor, clone, refused = _SYSTEM_CALLS[platform.machine()]
    load, if_equal, if_at_least, if_set, give = 0x20, 0x15, 0x35, 0x45, 0x06
    other_interface, clone_thread = 0x40000000, 0x10000
    # ENOSYS makes the C library fall back from clone3 to clone, whose flags can be read.
    allow, refuse = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x50000 | errno.ENOSYS)
    steps = [(load, 0, 0, 4), (if_equal, 1, 0, processor), refuse]
    steps += [(load, 0, 0, 0), (if_at_least, 0, 1, other_interface), refuse]
    steps += (step for number in refused for step in ((if_equal, 0, 1, number), refuse))
    steps += [(if_equal, 0, 3, clone), (load, 0, 0, 16), (if_set, 1, 0, clone_thread), refuse, allow]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
