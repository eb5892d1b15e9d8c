import importlib
import sys

USUAL = ["solvers", "reading", "page", "load"]

for name in sys.argv[1:] or USUAL:
    if name not in [*USUAL, "soak"]:
        sys.exit(f"There is no benchmark “{name}”. Choose from {', '.join(USUAL)} and soak.")
    print(f"\n{name}", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
