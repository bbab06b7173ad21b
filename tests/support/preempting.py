"""A stand-in for Argo and KFP's launcher on a pre-emptible node: preempting.py FOLDER COMMAND…

While FOLDER holds a ticket, this pod takes one and is ended as a real one is: SIGTERM to its whole group, its output
pipe closed, and SIGKILL a second later. A ticket is named by the seconds that the pod may train.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

folder, *command = sys.argv[1:]
pod = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True)
for line in pod.stdout:
    print(line, end="", flush=True)
    for ticket in sorted(Path(folder).iterdir()) if ": step " in line else ():
        with suppress(FileNotFoundError):  # another pod was quicker
            ticket.unlink()
            time.sleep(float(ticket.name))
            pod.stdout.close()
            with suppress(ProcessLookupError):
                os.killpg(pod.pid, signal.SIGTERM)
                time.sleep(1)
                os.killpg(pod.pid, signal.SIGKILL)
            print("the node is gone")
            sys.exit(143)
sys.exit(pod.wait())
