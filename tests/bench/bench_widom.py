"""Widom insertion. Those with charges or many structures need $POREPIPE_DATA."""

import numpy as np
import oracle
import raspa
from support import (
    IRMOF1,
    SHARED,
    Crystal,
    column,
    copies_of,
    read_rows,
    shell,
    table,
    unpack_core2019,
)
from timing import event_seconds, kernel_stats, peak_megabytes, wall_seconds

# The obvious kernel: a thread for each insertion, over all atoms, in double.
PLAIN_KERNEL = """
extern "C" __global__ void plain(const double *points, const double *atoms, int count,
                                 double edge, double *weights) {
    const long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
    double energy = 0;
    for (const double *atom = atoms; atom < atoms + 5 * count; atom += 5) {
        double square = 0;
        for (int k = 0; k < 3; k++) {
            double d = points[3 * i + k] * edge - atom[k];
            d = d > edge / 2 ? d - edge : d < -edge / 2 ? d + edge : d;
            square += d * d;
        }
        const double ratio = atom[4] * atom[4] / square, power = ratio * ratio * ratio;
        energy += square < 144 ? 4 * atom[3] * power * (power - 1) : 0;
    }
    weights[i] = exp(-energy / 298);
}
"""


def batch_of(count, folder):
    shell("cssr2h5 {} -o {}", copies_of(IRMOF1, count, folder / "copies"), folder / "batch.h5")
    return folder / "batch.h5"


def cpu_xenon_in_irmof1(folder):
    batch = batch_of(100, folder)
    run = "insert --guest Xe --device cpu --threads %d {} -o {}"
    one, two = (
        wall_seconds(run % threads, batch, folder / "out.h5", repeats=5) for threads in (1, 2)
    )
    shell("cssr2h5 {} -o {}", IRMOF1, folder / "one.h5")
    peer = raspa.seconds_to_one_percent(folder / "one.h5", "Xe", folder)
    print(
        f"  one core: {one * 10:.2f} ms a material; RASPA3 {peer:.3f} s; {peer / one * 100:.0f} times"
    )
    print(f"  two threads: {one / two:.2f} times one")


def cpu_methane_in_core(folder):
    core, ratios = unpack_core2019(folder), []
    for row in read_rows((SHARED / "reference/core2019-ch4.tsv").read_text())[:12]:
        path, own = core / row["file"], folder / row["file"]
        shell("cif2h5 {} -o {}", copies_of(path, 20, own), own / "batch.h5")
        ours = (
            wall_seconds(
                "insert --guest CH4 --device cpu --threads 1 {} >/dev/null", own / "batch.h5"
            )
            / 20
        )
        shell("cif2h5 {} -o {}", path, own / "one.h5")
        ratios.append((ours, raspa.seconds_to_one_percent(own / "one.h5", "CH4", own, cycles=300)))
    ours, peer = np.exp(np.log(ratios).mean(axis=0))
    print(f"  geometric means: {ours * 1e3:.1f} ms; RASPA3 {peer:.1f} s; {peer / ours:.0f} times")


def plain_rates(crystal):
    """Insertions a second with the sum made on the host, and of the kernel alone."""
    import cupy

    count = 1 << 24
    pairs = [oracle.mixed(oracle.GUESTS["CH4"][0], element) for element in crystal.elements]
    atoms = cupy.array(np.hstack([crystal.positions, pairs]))
    points, weights = cupy.random.random((count, 3)), cupy.empty(count)
    kernel = cupy.RawKernel(PLAIN_KERNEL, "plain")
    arguments = (points, atoms, np.int32(len(atoms)), crystal.cell[0, 0], weights)

    def launch():
        kernel((count // 256,), (256,), arguments)

    alone = event_seconds(launch)
    with_sum = event_seconds(lambda: (launch(), weights.get().sum()))
    print(f"  plain kernel: W {float(weights.mean()):.4f}")
    return count / with_sum, count / alone


def gpu_methane_rate(folder):
    stream = batch_of(1, folder)
    run = "insert --guest CH4 --insertions 1e10 --device gpu --stats {} -o {}"
    device, _, rate = kernel_stats(run, stream, folder / "out.h5", repeats=3)
    with_sum, alone = plain_rates(Crystal.from_stream(stream))
    print(
        f"  {device}: {rate:.3g} insertions/s, W {table('reduce {}', folder / 'out.h5')[0]['boltzmann']:.4f}"
    )
    print(f"  plain, summed on the host: {with_sum:.3g}/s, so {rate / with_sum:.0f} times")
    print(f"  plain, kernel alone: {alone:.3g}/s, so {rate / alone:.0f} times")


def gpu_ten_thousand_materials(folder):
    paths = batch_of(10000, folder), folder / "out.h5"
    run = "insert --guest CH4 --device gpu --stats {} -o {}"
    print(
        f"  {wall_seconds(run, *paths):.2f} s, of which kernels {kernel_stats(run, *paths, repeats=1)[1]:.2f} s"
    )
    print(f"  {peak_megabytes(run, *paths):.0f} MB of host memory")
    rows = table("reduce {}", paths[1])
    print(
        f"  largest relative error {max(column(rows, 'henry_err') / column(rows, 'henry_mol_kg_Pa')):.4f}"
    )


def cpu_co2_in_cu_btc(folder):
    path = SHARED / "reference/structures/Cu-BTC.cif"
    run = "pore-henry {} --guest CO2 --device cpu --threads 1 --seed"
    ours = np.mean([wall_seconds(f"{run} {seed}", path, repeats=1) for seed in range(8)])
    shell("cif2h5 {} -o {}", path, folder / "one.h5")
    peer = raspa.seconds_to_one_percent(folder / "one.h5", "CO2", folder, cycles=500)
    print(f"  one core, file to table: {ours:.3f} s; RASPA3 {peer:.0f} s; {peer / ours:.0f} times")


def gpu_co2_in_cu_btc(folder):
    paths = folder / "batch.h5", folder / "out.h5"
    shell(
        "cif2h5 {} -o {}",
        copies_of(SHARED / "reference/structures/Cu-BTC.cif", 100, folder / "copies"),
        paths[0],
    )
    run = "insert --guest CO2 --device gpu --stats {} -o {}"
    device, kernels, _ = kernel_stats(run, *paths, repeats=1)
    print(
        f"  {device}: {wall_seconds(run, *paths) * 10:.1f} ms a material, of which kernels {kernels * 10:.1f} ms"
    )


def reference_mofs(folder):
    core = unpack_core2019(folder)
    return [core / row["file"] for row in table("cat {}", SHARED / "reference/core2019-ch4.tsv")]


def cost_of_blocking(folder, options):
    files, paths = reference_mofs(folder), (folder / "batch.h5", folder / "out.h5")
    shell("cif2h5 --allow-overlaps -o {}" + " {}" * len(files), paths[0], *files)
    plain, blocked = (
        wall_seconds(f"insert --guest CH4 {options} {more} {{}} -o {{}}", *paths)
        for more in ("", "--block-pockets")
    )
    print(
        f"  {plain:.2f} s without and {blocked:.2f} s with --block-pockets: {blocked / plain:.2f} times"
    )


def cpu_block_pockets(folder):
    cost_of_blocking(folder, "--device cpu --threads 1")


def gpu_block_pockets(folder):
    cost_of_blocking(folder, "--device gpu")
