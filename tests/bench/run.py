"""Runs benchmarks: `run.py cpu`, `run.py gpu`, or any part of a benchmark's name.

Each has a process of its own, so that neither its failure nor the libraries it loads touch the next."""

import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent))


def succeeds(benchmark):
    with tempfile.TemporaryDirectory() as folder:
        process = multiprocessing.get_context("fork").Process(target=benchmark, args=[Path(folder)])
        process.start()
        process.join()
    return process.exitcode == 0


failed = []
for path in sorted(HERE.glob("bench_*.py")):
    for name, benchmark in list(vars(importlib.import_module(path.stem)).items()):
        if name.startswith(("cpu_", "gpu_")) and any(word in name for word in sys.argv[1:] or [""]):
            print(f"== {name}", flush=True)
            if not succeeds(benchmark):
                failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
