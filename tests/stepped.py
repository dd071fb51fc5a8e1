"""Fluids with steps, which the tests and the benchmarks share."""

from shlex import quote

import numpy as np
from support import SHARED, Crystal, column, read_rows, table

BOLTZMANN = 1.380649e7  # Pa·Å³/K
# ε is 100 K and σ is 3 Å.
LJ_GUEST = "guest LJ 40\nsite A 100 3 0 0 0 0\n"
LJ_OPTIONS = "--box 24 --cutoff 9 --guest LJ"
# The temperature, the activity in Å⁻³, and the model.
NIST = {
    "stat150": (150, np.exp(-1.568214) / 27, LJ_OPTIONS),
    "stat120": (120, np.exp(-2.903) / 27, LJ_OPTIONS),
    "stat070": (70, np.exp(-5.943376) / 27, LJ_OPTIONS),
    "stat_spce_525": (525, np.exp(-8.14), "--box 20 --cutoff 10 --guest H2O"),
}


def lj_file(folder):
    (folder / "lj.ff").write_text(LJ_GUEST)
    return folder / "lj.ff"


def beside_nist(name, folder, options=""):
    """Returns our row, NIST's mean N, and each difference in ln Π in joint errors."""
    temperature, activity, model = NIST[name]
    (row,) = table(
        f"gcmc --forcefield {{}} {model} --tail --temperature {temperature} --method flat {options} "
        f"--fugacity {activity * BOLTZMANN * temperature} | tee {{}} | reduce",
        lj_file(folder),
        folder / "nist.h5",
    )
    ours = table("reduce --of macrostates {}", folder / "nist.h5")
    nist = np.genfromtxt(SHARED / f"published/nist-lnpi/{name}.csv", delimiter=",", names=True)
    right = nist["lnPI"] - np.logaddexp.reduce(nist["lnPI"])
    count = min(len(ours), len(right))
    error = np.hypot(column(ours, "ln_probability_err")[:count], nist["lnPIstd"][:count])
    scores = (column(ours, "ln_probability")[:count] - right[:count]) / error
    return row, np.exp(right) @ nist["N"], scores


def water_in_mof303():
    """The published rows, their host, and gcmc's options for their model."""
    folder = SHARED / "published/water-mof303"
    rows = read_rows(
        (folder / "isotherm_TIP4P_MOF-303_298_WLTMMC.csv").read_text().replace(",", "\t")
    )
    model = f"--forcefield {quote(str(folder))} --guest {quote(str(folder / 'water_TIP4P.def'))} --cutoff 12.8"
    return rows, folder / "MOF-303-E4D4.cif", model


def slit(folder):
    """Sheets between which the fluid condenses, with hysteresis."""
    host = Crystal(np.diag([3, 3, 17]), ["H"], [[0, 0, 0]])
    return host.write_cssr(folder / "slit.cssr")


SLIT = "--forcefield {} --cutoff 7.5 --guest LJ --temperature 80 --error 0.05"
