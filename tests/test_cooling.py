"""Flat runs that jam, against the exact solution of a fluid in single file."""

import numpy as np
import pytest
from stepped import BOLTZMANN
from support import Crystal, table

WIDTH, LENGTH, CUTOFF, TEMPERATURE = 12, 120, 5.5, 80
EPSILON, SIGMA = 120, 3.4
MODEL = f"element C 300 1.1\nguest X 40\nsite A {EPSILON} {SIGMA}\n"


def tube(folder):
    """A solid with one row of atoms missing, where a guest just fits."""
    across, along = np.arange(5) / 5, np.arange(100) / 100
    places = [(x, y, z) for x in across for y in across for z in along if x or y]
    cell = np.diag([WIDTH, WIDTH, LENGTH]).astype(float)
    (folder / "tube.ff").write_text(MODEL)
    return Crystal(cell, ["C"] * len(places), np.array(places)).write_cssr(folder / "tube.cssr")


def ln_ways_to_place(number):
    """Only neighbours meet, so the gaps round the ring are independent but for their sum
    (Takahashi, 1942). A pressure that makes that sum likely keeps the convolution exact."""
    points = 1 << 15
    step = 2 * LENGTH / points
    gap = np.maximum(np.arange(points) * step, 1)
    energy = 4 * EPSILON * ((SIGMA / gap) ** 12 - (SIGMA / gap) ** 6) * (gap < CUTOFF)

    def weights(pressure):
        return np.exp(-energy / TEMPERATURE - pressure * (gap - SIGMA))

    pressure = min(
        np.geomspace(0.1, 100, 200),
        key=lambda p: abs(np.average(gap, weights=weights(p)) - LENGTH / number),
    )
    total = weights(pressure).sum()
    chance = np.fft.irfft(np.fft.rfft(weights(pressure) / total) ** number)[points // 2]
    return (
        np.log(LENGTH / number * chance / step)
        + number * np.log(total * step)
        + pressure * (LENGTH - number * SIGMA)
    )


@pytest.mark.slow
def test_a_crowded_single_file_has_takahashis_loadings(tmp_path, device):
    host = f"cssr2h5 {tube(tmp_path)}"
    model = f"--forcefield {tmp_path / 'tube.ff'} --guest X --cutoff {CUTOFF} --temperature {TEMPERATURE}"
    (alone,) = table(f"{host} | insert {model} | reduce")
    a_pascal = alone["boltzmann"] * WIDTH**2 / (BOLTZMANN * TEMPERATURE)  # molecules an Å
    fugacities = np.exp([4, 10, 16, 22]) / a_pascal
    asked = f"--fugacity {','.join(map(str, fugacities))} --error 0.02"
    rows = table(f"{host} | gcmc {model} {asked} --method flat --device {device} | reduce")

    numbers = np.arange(20, 40)
    ln = [ln_ways_to_place(n) for n in numbers] + np.outer(np.log(fugacities * a_pascal), numbers)
    chances = np.exp(ln - ln.max(axis=1, keepdims=True))
    exact = chances @ numbers / chances.sum(axis=1)
    for row, right in zip(rows, exact, strict=True):
        error = row["loading_err"] / row["loading_mol_kg"]
        assert row["status"] == "ok" and error <= 0.02
        assert row["molecules_per_cell"] == pytest.approx(right, rel=max(3 * error, 0.01))
    assert np.isnan(rows[-1]["qst_kJ_mol"])  # cooling gives none
