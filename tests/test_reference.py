"""Henry coefficients against the reference values of independent programs."""

import numpy as np
import pytest
from support import column, table


def score(ours, reference, value, error):
    return (ours[value] - reference[value]) / np.hypot(ours[error], reference[error])


def test_the_henry_table(shared, device):
    for row in table("cat {}", shared / "reference/henry.tsv"):
        if row["options"] != "-" or row["guest"] in ("CO2", "N2"):
            continue
        options = f"--guest {row['guest']} --temperature {row['temperature_K']} --cutoff {row['cutoff_A']}"
        options += f" --error 3e-3 --device {device} {row['options'].strip('-') and row['options']}"
        (ours,) = table(f"pore-henry {{}} {options}", shared / "reference/structures" / row["file"])
        assert abs(score(ours, row, "henry_mol_kg_Pa", "henry_err")) < 4, (row, ours)
        assert abs(score(ours, row, "energy_kJ_mol", "energy_err")) < 4, (row, ours)


@pytest.mark.parametrize("error", [0.01, 0.003])
def test_methane_in_a_hundred_mofs(shared, core2019, device, error):
    reference = table("cat {}", shared / "reference/core2019-ch4.tsv")
    files = [core2019 / row["file"] for row in reference]
    rows = table(
        f"pore-henry --allow-overlaps --guest CH4 --error {error} --device {device}"
        + " {}" * len(files),
        *files,
    )
    assert set(column(rows, "status")) == {"ok"}
    scores = np.array(
        [score(*pair, "henry_mol_kg_Pa", "henry_err") for pair in zip(rows, reference)]
    )
    assert abs(scores).max() < 4.5 and abs(scores.mean()) < 0.35 and 0.7 < scores.std() < 1.35
