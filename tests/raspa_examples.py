"""The example folders of RASPA3 and gRASPA in $POREPIPE_DATA, and what those programs found."""

from dataclasses import dataclass
from math import hypot

import numpy as np
from support import SHARED, Crystal, read_rows, shell, table

STUDENT = 2.776  # RASPA3's intervals are 95% ones, from five blocks
HEXANES = "raspa3-examples/8_mc_adsorption_c6_isomers_in_mfi"
SODIUM_LTA = "raspa3-examples/6_mc_adsorption_co2_in_lta4a_sodium"
# RASPA3 3.0.29's whole run of it, with its standard error. reference/frozen_sodium.txt has its ions.
FROZEN_LOADING = 48.64, 0.36 / STUDENT


@dataclass
class Example:
    loadings: dict  # for each guest, the molecules in the box and their interval
    cells: int = 1  # in the box
    errors: float = STUDENT  # in an interval
    is_cheap: bool = False
    goal: float = 0.01  # of the benchmark's run


# RASPA3 counts molecules once a cycle, and a cycle has as many moves as there are molecules, from 20
# up. That weights small counts too much. Where its manual also has the fugacity that Widom's method
# measured in the same run, the loading is scaled by the imposed one over that.
EXAMPLES = {
    # From RASPA3's manual, for one cell.
    "raspa3-examples/8_mc_adsorption_of_methane_in_mfi": Example(
        {"methane": (2.8934 * 1e5 / 97489, 0.006)}, is_cheap=True
    ),
    "raspa3-examples/1_mc_adsorption_binary_mixture_co2_ch4_in_irmof_1": Example(
        {"CO2": (13.606 * 237588 / 230813, 0.045), "methane": (20.556 * 734259 / 714374, 0.031)},
        is_cheap=True,
    ),
    "raspa3-examples/9_mc_adsorption_of_butane_in_mfi": Example({"butane": (6.12, 0.04)}),
    "raspa3-examples/10_mc_adsorption_co2_in_mfi": Example({"CO2": (3.29, 0.03)}),
    HEXANES: Example(
        {
            "hexane": (2.46, 0.10),
            "2-methylpentane": (1.00, 0.05),
            "3-methylpentane": (0.51, 0.03),
            "22-methylbutane": (0.16, 0.02),
            "23-methylbutane": (0.19, 0.03),
        },
        goal=0.03,
    ),
    # From short runs of RASPA3 3.0.29.
    "raspa3-examples/11_mc_adsorption_of_co2_in_cu_btc": Example({"CO2": (2.75, 0.13)}),
    # The mean of three runs in which RASPA3 first annealed its ions; see bench_frozen_ions.py.
    SODIUM_LTA: Example({"CO2": (45.52, 0.18)}, errors=1, goal=0.02),
    # gRASPA's own 29.2 and 1.23 come from changes of identity that do not balance where the box has
    # no krypton. These are RASPA3's, on the same model with no such move.
    "graspa-examples/XeKr-Mixture": Example(
        {"Xe": (31.66, 0.75), "Kr": (1.144, 0.056)}, 8, is_cheap=True
    ),
    # From gRASPA's stored output, whose bars are twice the scatter of five blocks.
    "graspa-examples/CO2-MFI": Example({"CO2": (20.33, 0.41)}, errors=4),
    "graspa-examples/CO2_NaX_Zeolite": Example({}),  # its stored run is too short
}


def in_a_cell(row):
    """The molecules, and their error."""
    molecules = row["molecules_per_cell"]
    return molecules, molecules * row["loading_err"] / row["loading_mol_kg"]


def among_ions(positions, scratch, options):
    """The row of Na-LTA's pipe, with a crystal that has its ions at these places."""
    pipe = shell(f"pore-raspa --print {options} {{}}", SHARED / "published" / SODIUM_LTA).stdout
    importer, rest = pipe.split("|", 1)
    shell(f"{importer} -o bare.h5", cwd=scratch)
    bare = Crystal.from_stream(scratch / "bare.h5")
    fractions = np.vstack([bare.fractions, positions @ np.linalg.inv(bare.cell)])
    Crystal(bare.cell, [*bare.elements, *["Na"] * 96], fractions).write_cssr(scratch / "ions.cssr")
    rest = rest.replace("--count 96", "--keep-places")
    return read_rows(shell(f"cssr2h5 ions.cssr | {rest}", cwd=scratch).stdout)[0]


def set_beside(row, theirs, their_error):
    row["theirs"], row["their_error"] = theirs, their_error
    row["errors_apart"] = (row["molecules_per_cell"] - theirs) / hypot(row["error"], their_error)


def agrees(row):
    return row["status"] == "ok" and abs(row["errors_apart"]) < 3.5


def compare(name, options):
    """Our table, with each loading a cell beside theirs, if they have one."""
    example = EXAMPLES[name]
    rows = table(f"pore-raspa {{}} {options}", SHARED / "published" / name)
    for row in rows:
        row["error"] = in_a_cell(row)[1]
        if example.loadings:
            theirs, interval = (x / example.cells for x in example.loadings[row["guest"]])
            set_beside(row, theirs, interval / example.errors)
    return rows
