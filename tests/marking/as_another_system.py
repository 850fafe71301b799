"""Marks the notebook on standard input as if Landlock were older, and as an ordinary user."""

import os
import sys
import sysconfig

import msgspec
import py_landlock

from autograder.classroom.marking.mark import mark
from autograder.classroom.sandbox import confinement
from autograder.classroom.sandbox.launch import Forker
from autograder.classroom.sandbox.messages import Settings
from autograder.classroom.sandbox.preload import preload
from tests.marking.notebooks import job_for

NOBODY = 65534
PR_SET_DUMPABLE = 4

if __name__ == "__main__":
    abi = min(int(sys.argv[1]), py_landlock.get_abi_version())
    py_landlock.get_abi_version = lambda: abi
    job = job_for(sys.stdin.buffer.read())
    if sys.argv[2] == "ordinary" and os.getuid() == 0:
        # Root's Python may be closed to others, so load all that the run needs first.
        preload(["subprocess", "cs229lib.datasets"])
        sysconfig.get_paths()
        rehearsal = Forker(Settings(confined=True, forks=True))
        mark(job_for(b'{"cells": []}'), rehearsal)
        rehearsal.close()
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        confinement.syscalls.libc.prctl(PR_SET_DUMPABLE, 1)
    launcher = Forker(Settings(confined=True, forks=True))
    sys.stdout.buffer.write(msgspec.json.encode(mark(job, launcher)))
    launcher.close()
