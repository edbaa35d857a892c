"""Time a `msolve` command in a fresh process. Needs Linux.

A child's peak memory starts from its parent's, so this file runs as a small process in between.
"""

import json
import os
import subprocess
import sys
import time


def launch(arguments, until="", **environment):
    """Seconds until the command ends or prints `until`; its CPU seconds and peak memory; whether it was refused."""
    command = [sys.executable, __file__, until, *map(str, arguments)]
    return json.loads(subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, check=True).stdout)


if __name__ == "__main__":
    until, *arguments = sys.argv[1:]
    began, seconds, printed = time.perf_counter(), None, b""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, "-m", "msolve", *arguments], **pipes) as process:
        while chunk := process.stdout.read1():
            printed += chunk
            if until and until.encode() in printed:
                seconds = seconds or time.perf_counter() - began
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and b"budget" not in printed:
        sys.exit(f"msolve {' '.join(arguments)} failed: {printed.decode()}")
    figures = {
        "seconds": round(seconds or time.perf_counter() - began, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": usage.ru_maxrss // 1024,
        "refused": bool(process.returncode),
    }
    print(json.dumps(figures))
