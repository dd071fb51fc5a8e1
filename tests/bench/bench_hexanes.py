"""RASPA3's example of five hexanes in MFI, run afresh, since its manual's errors are wide.

It needs $POREPIPE_DATA, and raspa3 on the path for about 100 minutes on two cores."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import raspa
from raspa_examples import HEXANES, agrees, compare, set_beside
from support import SHARED

SEEDS, SETTLING_CYCLES, CYCLES = (1, 2), 10_000, 75_000
CYCLES_A_REPORT, BLOCKS, CELLS = 100, 5, 8
STARTING_MOLECULES = 20, 8, 4, 1, 2  # the manual's loadings, so that the start does not favour us
GRIDS = {
    "UseInterpolationGrids": ["CH3", "CH2", "CH", "C"],
    "InterpolationScheme": 3,
    "SpacingVDWGrid": 0.15,
    "SpacingCoulombGrid": 2.0,  # unused, but always filled
    "NumberOfGridTestPoints": 10_000,
}
# RASPA3 3.0.29 has no changes of identity, and the other moves are slow for what they sample.
LEFT_OUT = "IdentityChange", "Widom", "Reinsertion"


def run_raspa(folder, seed):
    given = raspa.copy_example(SHARED / "published" / HEXANES, folder)
    raspa.amend(folder / "force_field.json", GRIDS)
    components = []
    for component, molecules in zip(given["Components"], STARTING_MOLECULES):
        raspa.mark_flexible(component, folder)
        components.append(
            {key: value for key, value in component.items() if not key.startswith(LEFT_OUT)}
            | {"CreateNumberOfMolecules": molecules, "PartialReinsertionProbability": 0.1}
        )
    system = given["Systems"][0]
    return raspa.simulate(
        system, components, CYCLES, folder, SETTLING_CYCLES, seed, CYCLES_A_REPORT
    )


def blocks_of(output):
    """Molecules a cell, in a row of blocks for each guest."""
    production = output[output.index("\nCurrent cycle: 0 ") :]
    counts = re.findall(r"absolute adsorption: +(\S+) molecules\s", production)
    reports = np.array(counts, dtype=float).reshape(-1, len(STARTING_MOLECULES))
    blocks = np.split(reports[: CYCLES // CYCLES_A_REPORT], BLOCKS)
    return np.mean(blocks, axis=1).T / CELLS


def cpu_hexanes_beside_raspa3(folder):
    with ThreadPoolExecutor() as pool:
        outputs = pool.map(lambda seed: run_raspa(folder / str(seed), seed), SEEDS)
        blocks = np.hstack([blocks_of(output) for output in outputs])
    wrong = []
    for row, theirs in zip(compare(HEXANES, "--device cpu --error 0.03"), blocks, strict=True):
        set_beside(row, theirs.mean(), theirs.std(ddof=1) / np.sqrt(len(theirs)))
        print(
            f"  {row['guest']:16} {row['molecules_per_cell']:.3f} ± {row['error']:.3f} "
            f"{row['status']} | RASPA3 {row['theirs']:.3f} ± {row['their_error']:.3f}, "
            f"{row['errors_apart']:+.1f}"
        )
        if not agrees(row):
            wrong.append(row["guest"])
    assert not wrong, wrong
