"""The job that porepipe exists for: all of CoRE MOF 2019, from CIF files to a table."""

import time

import numpy as np
from scipy import stats
from support import column, read_rows, shell, table, unpack_core2019
from timing import peak_megabytes, wall_seconds

PIPE = "cif2h5 --keep-going {{}} | {} --device gpu | reduce -o {{}}"


def say_converged(rows):
    counted = [row for row in rows if row["henry_mol_kg_Pa"] > 1e-10]
    print(f"    {np.mean(column(counted, 'status') == 'ok'):.3%} of {len(counted)} converged")


def say_agreement(name, first, second):
    (a, a_err), (b, b_err) = (
        [column(rows, c) for c in ("henry_mol_kg_Pa", "henry_err")] for rows in (first, second)
    )
    both = (a > 0) & (b > 0)
    z = np.log(a[both] / b[both]) / np.hypot(a_err[both] / a[both], b_err[both] / b[both])
    worst = first[np.flatnonzero(both)[abs(z).argmax()]]["material"]
    expected = 2 * stats.t.sf(4, 31) * len(z), 2 * stats.t.sf(4, 62) * len(z)
    print(
        f"  {name}: {len(z)} differences, mean {z.mean():.3f}, sd {z.std():.3f}, {(abs(z) > 4).sum()} past 4"
        f" (expected {expected[1]:.0f} to {expected[0]:.0f}), most {abs(z).max():.1f} ({worst}); {((a > 0) != (b > 0)).sum()} are 0 in one only"
    )


def gpu_database(folder):
    paths = unpack_core2019(folder), folder / "out.tsv"
    for stage in (
        "insert --guest Xe,Kr",
        "insert --guest Xe,Kr --block-pockets",
        "charges | insert --guest CO2,N2",
    ):
        print(f"  {stage}: {wall_seconds(PIPE.format(stage), *paths, repeats=1):.1f} s")
        say_converged(read_rows(paths[1].read_text()))


def gpu_ten_databases(folder):
    core, copies = unpack_core2019(folder), folder / "copies"
    copies.mkdir()
    for path in core.iterdir():
        for k in range(10):
            (copies / f"{k}{path.name}").symlink_to(path)
    pipe = PIPE.format("insert --guest Xe,Kr")
    one = wall_seconds(pipe, core, folder / "out.tsv", repeats=1)
    (folder / "ten.sh").write_text(pipe.format(copies, folder / "out.tsv"))
    started = time.perf_counter()
    megabytes = peak_megabytes("bash {}", folder / "ten.sh")
    print(
        f"  {(time.perf_counter() - started) / one:.1f} times as long as one; the largest process took {megabytes:.0f} MB"
    )


def seeded_rows(stream, guests, seed, device):
    return table(f"insert --guest {guests} --seed {seed} --device {device} {{}} | reduce", stream)


def gpu_seeds_and_devices(folder):
    stream = folder / "in.h5"
    shell("cif2h5 --keep-going {} -o {}", unpack_core2019(folder), stream)
    first = seeded_rows(stream, "Xe,Kr", 0, "gpu")
    say_agreement("two seeds", first, seeded_rows(stream, "Xe,Kr", 1, "gpu"))
    say_agreement("two devices", first, seeded_rows(stream, "Xe,Kr", 2, "cpu"))


def gpu_seeds_and_devices_for_molecules(folder):
    stream, part = folder / "in.h5", folder / "part.h5"
    shell("cif2h5 --keep-going {} | charges -o {}", unpack_core2019(folder), stream)
    first = seeded_rows(stream, "CO2,N2", 0, "gpu")
    say_agreement("two seeds", first, seeded_rows(stream, "CO2,N2", 1, "gpu"))
    shell("h5pick --shard 1/10 {} -o {}", stream, part)
    on_cpu = seeded_rows(part, "CO2,N2", 2, "cpu")
    say_agreement("two devices, a tenth", first[: len(on_cpu)], on_cpu)
