"""Runs benchmarks: `run.py cpu`, `run.py gpu`, or any part of a benchmark's name."""

import importlib
import sys
import tempfile
import traceback
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.append(str(HERE.parent))

failed = []
for path in sorted(HERE.glob("bench_*.py")):
    for name, benchmark in list(vars(importlib.import_module(path.stem)).items()):
        if name.startswith(("cpu_", "gpu_")) and any(word in name for word in sys.argv[1:] or [""]):
            print(f"== {name}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                try:
                    benchmark(Path(folder))
                except Exception:  # a missing peer should not cost the other figures
                    traceback.print_exc()
                    failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
