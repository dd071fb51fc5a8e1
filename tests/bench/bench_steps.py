"""Flat runs, beside published distributions and isotherms. See loadings.py for the settings."""

import time

import numpy as np
from loadings import DEVICE, EVERY, linked, run_gcmc, shares
from stepped import NIST, beside_nist, water_in_mof303
from support import SHARED, column, shell, table, unpack_core2019


def gpu_nist_distributions(folder):
    for name in NIST:
        started = time.perf_counter()
        row, mean, scores = beside_nist(name, folder, f"--device {DEVICE}")
        print(
            f"  {name}: {time.perf_counter() - started:.0f} s, {row['moves']:.2g} moves, "
            f"{row['status']}; mean N {row['molecules_per_cell']:.1f}, NIST's {mean:.1f}; "
            f"ln Π is at most {abs(scores).max():.1f} joint errors from NIST's"
        )


def gpu_argon_flat(folder):
    reference = table("cat {}", SHARED / "reference/gcmc.tsv")
    right = [row for row in reference if (row["file"], row["gas"]) == ("IRMOF-1.cif", "Ar")]
    pressures = ",".join(str(row["pressure_Pa"]) for row in right)
    options = f"--guest Ar --temperature 87 --pressure {pressures} --method flat --error 0.02"
    rows, seconds = run_gcmc("argon", SHARED / "reference/structures/IRMOF-1.cif", options, folder)
    print(f"  {seconds:.0f} s")
    for ours, direct in zip(rows, right, strict=True):
        print(
            f"  {ours['pressure_Pa']} Pa: {ours['loading_mol_kg']:.3f} ± {ours['loading_err']:.3f} "
            f"mol/kg, {ours['status']}; direct {direct['loading_mol_kg']:.3f}"
        )


def gpu_water_in_mof303(folder):
    published, host, model = water_in_mof303()
    right = {name: column(published[1::6], name) for name in ("fugacity", "uptake")}
    fugacities = ",".join(map(str, right["fugacity"]))
    options = f"{model} --fugacity {fugacities} --method flat --error 0.02"
    rows, seconds = run_gcmc("water", host, options, folder)
    ours = column(rows, "molecules_per_cell")
    steps = [np.interp(20, each, right["fugacity"]) for each in (ours, right["uptake"])]
    away = abs(np.log(right["fugacity"] / steps[1])) > 0.4
    print(f"  {seconds:.0f} s; {shares(row['status'] for row in rows)}")
    print(f"  20 molecules a cell at {steps[0]:.0f} Pa; published {steps[1]:.0f} Pa")
    print(f"  away from the step, within {abs(ours / right['uptake'] - 1)[away].max():.1%}")


def gpu_nitrogen_isotherms(folder):
    paths = sorted(unpack_core2019(folder).glob("*.cif"))[::200][:50][::EVERY]
    shell(
        "cif2h5 {} | charges --method learned | h5export --format cif --folder {}",
        linked(paths, folder / "bare"),
        folder / "hosts",
    )
    options = "--guest N2 --temperature 77 --relative-pressure 1e-6:0.9:25 --block-pockets"
    options += " --error 0.02 --max-moves 1e9"  # or the few slowest would take nearly all the time
    rows, seconds = run_gcmc("nitrogen", folder / "hosts", options, folder)
    print(f"  {seconds / len(paths):.1f} s a host; {shares(row['status'] for row in rows)}")
    rough = {
        row["material"] for row in rows if not row["loading_err"] <= 0.02 * row["loading_mol_kg"]
    }
    print(f"  {len(paths) - len(rough)} of {len(paths)} hosts have every error within 2%")
