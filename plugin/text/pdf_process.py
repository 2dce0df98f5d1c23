"""Reading a PDF in a process of its own, so that a hang or a crash costs only that file."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_PDF_SECONDS
from plugin.records import Paper
from plugin.text.pdf import extract_paper

_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT")
_START = "import sys; sys.path[:] = sys.argv[1:]; from plugin.text.pdf_process import main; main()"


def extract_apart(data: bytes, seconds: float = MAX_PDF_SECONDS) -> Paper:
    path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    # The parser gets none of our credentials, and no Ctrl-C that was meant for the server.
    env = {name: value for name, value in os.environ.items() if name in _PASSED_ON}
    try:
        child = subprocess.run(
            [sys.executable, "-c", _START, *path],
            input=data,
            capture_output=True,
            timeout=seconds,
            env=env,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"The PDF could not be read in {seconds:g} s. Save it again with another program."
        ) from None
    if child.returncode == -signal.SIGTERM:
        raise InterruptedError("The PDF reader was stopped.")
    if child.returncode:
        raise InputError("The PDF crashed the PDF reader. Save it again with another program.")
    reply = json.loads(child.stdout)
    if "error" in reply:
        raise (TooLargeError if reply["too_large"] else InputError)(reply["error"])
    return Paper(**reply)


def main() -> None:
    try:
        reply = asdict(extract_paper(sys.stdin.buffer.read()))
    except InputError as error:
        reply = {"error": str(error), "too_large": isinstance(error, TooLargeError)}
    json.dump(reply, sys.stdout)
