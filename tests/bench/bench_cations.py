"""Zeolites with mobile ions. They need $POREPIPE_DATA; see also loadings.py."""

import time

import numpy as np
from loadings import DEVICE
from raspa_examples import SODIUM_LTA, in_a_cell
from support import SHARED, column, shell, table

SEEDS = range(5)
# RASPA2's form of the example has the charges that the CIF lists. Its stored output gives this
# number of molecules, and its 95% interval.
RASPA2_MODEL = "charges crystal\nelement Na 0 0 0.3834\n"
RASPA2_RESULT = 36.11, 1.63


def sodium_lta(folder, device, seed, changes="# none\n"):
    """RASPA3's example, from its files to a table, with the sodalite cages closed to CO2."""
    example = SHARED / "published" / SODIUM_LTA
    (folder / "changes.ff").write_text(changes)
    model = f"--seed {seed} --forcefield {{}} --forcefield {{}}"
    started = time.perf_counter()
    (row,) = table(
        f"cif2h5 {{}} | cations --ion Na {model} | gcmc {model} --guest CO2 --fugacity 1e4 "
        f"--block-pockets --error 0.02 --device {device} | reduce",
        example / "LTA4A.cif",
        *[example, folder / "changes.ff"] * 2,
    )
    seconds, (count, error) = time.perf_counter() - started, in_a_cell(row)
    print(
        f"  seed {seed}: {seconds:.2f} s, {row['moves']:.3g} moves, {count:.2f} +- {error:.2f} a "
        f"cell, heat {row['qst_kJ_mol']:.1f} +- {row['qst_err']:.1f}, {row['status']}"
    )
    assert row["status"] == "ok"
    return seconds, count, error


def gpu_gcmc_sodium_lta(folder):
    seconds = [sodium_lta(folder, DEVICE, seed)[0] for seed in SEEDS]
    print(f"  median {np.median(seconds):.2f} s")


def cpu_cations_beside_raspa2(folder):
    """The ions keep to the pattern that they froze in, so ours is the mean over seeds."""
    _, count, error = np.mean([sodium_lta(folder, "cpu", seed, RASPA2_MODEL) for seed in SEEDS], 0)
    theirs, interval = RASPA2_RESULT
    print(f"  ours {count:.2f}; RASPA2: {theirs} +- {interval}")
    assert abs(count - theirs) < interval + 2 * error


def spread(folder, host, ratio):
    """Of CO2 at 298 K."""
    model, rows = "--forcefield trappe-zeo --guest CO2 --block-pockets --error 0.02", []
    for seed in SEEDS:
        made = folder / "made.h5"
        run = f"cif2h5 {{}} | cations --ion Na --si-al {ratio} --seed {seed} -o {{}}"
        shell(run, SHARED / "reference/structures" / host, made)
        (still,) = table(f"insert {model} {{}} | reduce", made)
        (moving,) = table(f"gcmc {model} --pressure 0.1bar --device cpu {{}} | reduce", made)
        rows.append(still | moving)
    for name in ("loading_mol_kg", "loading_err", "henry_mol_kg_Pa"):
        print(f"  {host} at {ratio}, {name}:", *(f"{x:.3g}" for x in column(rows, name)))
    print("   ", *column(rows, "status"))


def cpu_cations_seeds_mfi(folder):
    spread(folder, "MFI_SI.cif", 23)


def cpu_cations_seeds_cha(folder):
    spread(folder, "CHA_SI.cif", 5)
