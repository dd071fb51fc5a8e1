"""h5calc's kernels on 1e8 numbers in memory. The peer is PyPI's numexpr."""

import h5py
import numpy as np
from support import BIN, shell
from timing import event_seconds, peak_megabytes, seconds

COUNT, EXPRESSIONS = 10**8, {"a*b+c": 4, "exp(-a/298)": 2}


def kernel_seconds(device, precision, expression):
    run = f"OMP_NUM_THREADS=1 {{}} {device} {precision} {COUNT} {{}}"
    return float(shell(run, BIN.parent / "tests/bench/calc_kernel", expression).stdout)


def cpu_calc(folder):
    import numexpr

    numexpr.set_num_threads(1)
    for precision, dtype in [("float", "f4"), ("double", "f8")]:
        arrays = {name: (np.arange(COUNT) * 7919 % 4001 / 20 - 100).astype(dtype) for name in "abc"}
        out = np.ones(COUNT, dtype)
        for text in EXPRESSIONS:
            peer = seconds(lambda t=text, a=arrays, o=out: numexpr.evaluate(t, a, out=o), 5)
            ours = kernel_seconds("cpu", precision, text)
            print(
                f"  {precision}, {text}: {ours * 10:.2f} ns a number; numexpr {peer * 10:.2f}; {peer / ours:.2f} times"
            )
    with h5py.File(folder / "in.h5", "w") as file:
        file["a"] = out.reshape(1, -1)
    run = "h5calc -d a=a --to b 'exp(-a/298)' {} -o {}"
    print(f"  the tool on that: {peak_megabytes(run, folder / 'in.h5', folder / 'out.h5'):.0f} MB")


def gpu_calc(folder):
    import cupy

    source, target = cupy.ones(COUNT, "f4"), cupy.ones(COUNT, "f4")
    limit = 8 * COUNT / event_seconds(lambda: [cupy.copyto(target, source) for _ in range(8)]) * 8
    print(f"  copying: {limit / 1e9:.0f} GB/s")
    for text, arrays in EXPRESSIONS.items():
        single, half = (kernel_seconds("gpu", precision, text) for precision in ("float", "half"))
        print(
            f"  {text}: {COUNT / single:.3g} floats/s, {4 * arrays * COUNT / single / limit:.0%} of that; half {single / half:.2f} times as many"
        )
