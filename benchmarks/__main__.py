import importlib
import sys
import time
import traceback

from benchmarks.load import SCENES

USUAL = ["solvers", "reading", "scripts", "page", "load"]

names, failed = sys.argv[1:] or USUAL, False
if unknown := set(names) - {*USUAL, *SCENES, "soak"}:
    sys.exit(f"There is no benchmark “{unknown.pop()}”. Choose from {', '.join([*USUAL, *SCENES])} and soak.")
for name in names:
    print(f"\n{name}", flush=True)
    began = time.monotonic()
    try:
        (SCENES.get(name) or importlib.import_module(f"benchmarks.{name}").main)()
    except Exception:  # the other parts are still worth having
        traceback.print_exc()
        failed = True
    print(f"({time.monotonic() - began:.0f} s)")
sys.exit(failed)
