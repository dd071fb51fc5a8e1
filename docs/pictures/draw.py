"""Draws the manual's pictures from the tools' own output: draw.py xenon xenon.cube."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt


def xenon(cube):
    from ase.io.cube import read_cube_data

    values, atoms = read_cube_data(cube)
    edge = atoms.cell[0, 0]
    image = plt.imshow(values.mean(axis=2).T, origin="lower", extent=[0, edge] * 2, cmap="Oranges")
    plt.colorbar(image, label="exp(−U/T), mean along c")
    plt.scatter(*atoms.positions.T[:2], s=atoms.numbers * 2, c="0.25", linewidths=0)
    plt.gca().set(xlabel="a / Å", ylabel="b / Å", title="Xenon in IRMOF-1 at 298 K")


globals()[sys.argv[1]](*sys.argv[2:])
plt.savefig(Path(__file__).with_name(f"{sys.argv[1]}.png"), dpi=90, bbox_inches="tight")
