import importlib
import sys
import time

from benchmarks.load import SCENES
from benchmarks.report import attempt, failures

USUAL = ["solvers", "reading", "scripts", "page", "load"]

names = sys.argv[1:] or USUAL
if unknown := set(names) - {*USUAL, *SCENES, "soak"}:
    sys.exit(f"There is no benchmark “{unknown.pop()}”. Choose from {', '.join([*USUAL, *SCENES])} and soak.")
for name in names:
    print(f"\n{name}", flush=True)
    began = time.monotonic()
    attempt(SCENES.get(name) or importlib.import_module(f"benchmarks.{name}").main)
    print(f"({time.monotonic() - began:.0f} s)")
sys.exit(bool(failures))
