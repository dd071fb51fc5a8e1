"""Harmonics. The peer is PyPI's sphericart. Both fill arrays that exist, through their C interface."""

import ctypes
import itertools
from functools import partial

import h5py
import numpy as np
from sph_library import DEVICE, Calculator, address, outputs_for
from timing import event_seconds, in_turns, peak_megabytes, seconds, wall_seconds

CASES = list(itertools.product(("f4", "f8"), (4, 10, 16), range(3)))
NAMES = ("values", "gradients", "Hessians")


def sphericart_call(lmax, xyz, outputs):
    from sphericart._c_lib import _get_library

    library, on_gpu = ctypes.CDLL(_get_library()._name), not hasattr(xyz, "ctypes")
    prefix = "sphericart_" + "cuda_" * on_gpu + "spherical_harmonics_"
    suffix, size = "_f" * (xyz.itemsize == 4), ctypes.c_size_t
    create = library[f"{prefix}new{suffix}"]
    create.restype = ctypes.c_void_p
    kind = ("", "_with_gradients", "_with_hessians")[len(outputs) - 1]
    function = library[f"{prefix}compute_array{kind}{suffix}"]
    if on_gpu:
        arguments = [address(xyz), size(len(xyz)), *map(address, outputs), None]
    else:
        arguments = [x for array in (xyz, *outputs) for x in (address(array), size(array.size))]
    calculator = ctypes.c_void_p(create(size(lmax)))
    assert calculator, "sphericart cannot load libcuda.so, libcudart.so or libnvrtc.so"
    return lambda: function(calculator, *arguments)


def cpu_harmonics(folder):
    import sphericart

    sphericart.SphericalHarmonics(0)
    for line in set(open("/proc/self/maps").read().split()):
        if "libgomp" in line:
            ctypes.CDLL(line).omp_set_num_threads(1)
    for dtype, lmax, order in CASES:
        xyz = np.random.default_rng(0).normal(size=(100_000, 3)).astype(dtype)
        outputs, calculator = outputs_for(xyz, lmax, order, np), Calculator(lmax)
        calculator.library.omp_set_num_threads(1)
        calls = calculator.bind(xyz, outputs), sphericart_call(lmax, xyz, outputs)
        ours, peer = (time * 1e4 for time in in_turns(*(partial(seconds, call) for call in calls)))
        print(
            f"  {dtype}, lmax {lmax}, {NAMES[order]}: {ours:.1f} ns a point; sphericart {peer:.1f}; {peer / ours:.2f} times"
        )


def cpu_sph_tool(folder):
    with h5py.File(folder / "in.h5", "w") as file:
        file["xyz"] = np.random.default_rng(0).normal(size=(1_000_000, 3))
    for options in ("--lmax 10", "--lmax 10 --gradients"):
        run = f"sph --input /xyz {options} {{}} -o {{}}", folder / "in.h5", folder / "out.h5"
        time, size = (
            wall_seconds(f"rm -f {run[2]}; " + run[0], *run[1:]),
            run[2].stat().st_size / 1e9,
        )
        print(
            f"  {options}: {size:.2f} GB at {size / time:.2f} GB/s, {peak_megabytes(*run):.0f} MB"
        )


def queued_seconds(call):
    """Of one among eight in a row, so that the time to launch from Python is hidden."""
    return event_seconds(lambda: [call() for _ in range(8)], 3) / 8


def write_bandwidth(cupy):
    block = cupy.empty(1 << 32, "u1")
    limit = block.size / event_seconds(lambda: block.data.memset_async(1, block.size))
    print(f"  writing: {limit / 1e9:.0f} GB/s")
    return limit


def gpu_harmonics(folder):
    import cupy

    # sphericart must load NVRTC before CuPy does, or it picks the wrong library.
    sphericart_call(0, cupy.empty((1, 3)), [cupy.empty(1)])

    limit = write_bandwidth(cupy)
    for dtype, lmax, order in CASES:
        xyz = cupy.random.normal(size=(1_000_000, 3), dtype=dtype)
        outputs, calculator = outputs_for(xyz, lmax, order, cupy), Calculator(lmax, DEVICE)
        ours = queued_seconds(calculator.bind(xyz, outputs, stream=0))
        # sphericart's indices overflow past 2^31 numbers.
        fits = outputs[-1].size < 2**31
        peer = queued_seconds(sphericart_call(lmax, xyz, outputs)) if fits else np.nan
        share = sum(array.nbytes for array in outputs) / ours / limit
        print(
            f"  {dtype}, lmax {lmax}, {NAMES[order]}: {ours * 1e3:.3f} ns a point, {share:.0%} of that; sphericart {peer * 1e3:.2f}; {peer / ours:.1f} times"
        )
        del outputs
        cupy.get_default_memory_pool().free_all_blocks()


def gpu_harmonics_of_every_order(folder):
    import cupy

    limit = write_bandwidth(cupy)
    print("  lmax, then shares of that: values, gradients and Hessians in float, then in double")
    for lmax in range(23):
        calculator, shares = Calculator(lmax, DEVICE), []
        for dtype, order in itertools.product(("f4", "f8"), range(3)):
            xyz = cupy.random.normal(size=(1_000_000 if lmax <= 16 else 400_000, 3), dtype=dtype)
            outputs = outputs_for(xyz, lmax, order, cupy)
            time = queued_seconds(calculator.bind(xyz, outputs, stream=0))
            shares.append(f"{sum(array.nbytes for array in outputs) / time / limit:4.0%}")
            del outputs
            cupy.get_default_memory_pool().free_all_blocks()
        print(f"  {lmax:2}", *shares)
