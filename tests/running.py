"""Runs schedlab as its users do."""

import subprocess
import sys

SCHEDLAB = [sys.executable, "-m", "schedlab"]
FIX = """
kubectl label node node-02 platform.test/node-pool=general
kubectl patch deployment payments-api -n payments-prod \
  -p '{"spec": {"template": {"spec": {"nodeSelector": {"platform.test/node-pool": "general"}}}}}'
"""


def run(command, *, expect=0, traceback=False, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert traceback or "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def schedlab(*arguments, **options):
    return run([*SCHEDLAB, *map(str, arguments)], **options)


def in_lab_shell(script, **options):
    return run(["bash", "-ec", f'eval "$("$@" env)"\n{script}', "bash", *SCHEDLAB], **options)
