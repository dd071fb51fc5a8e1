"""Guest-host energies by plain sums in NumPy, sharing nothing with the tools but the physics."""

import numpy as np
from scipy.integrate import quad
from scipy.stats import qmc

# Epsilon in K and sigma in Angstrom.
HOSTS = {
    "H": (22.142, 2.5711),
    "C": (52.838, 3.4309),
    "N": (34.722, 3.2607),
    "O": (30.193, 3.1181),
    "Cu": (2.516, 3.1137),
    "Zn": (62.399, 2.4616),
    "Xe": (167.069, 3.9235),
}
# A site is epsilon, sigma, charge and position.
GUESTS = {
    "CH4": [(148.0, 3.73, 0, (0, 0, 0))],
    "He": [(10.9, 2.64, 0, (0, 0, 0))],
    "Ar": [(119.8, 3.40, 0, (0, 0, 0))],
    "Kr": [(166.4, 3.636, 0, (0, 0, 0))],
    "Xe": [(221.0, 4.10, 0, (0, 0, 0))],
    "H2": [(34.2, 2.96, 0, (0, 0, 0))],
}


def mixed(site, element):
    epsilon, sigma = HOSTS[element]
    return np.sqrt(site[0] * epsilon), (site[1] + sigma) / 2


def lennard_jones(r, epsilon, sigma):
    power = (sigma / r) ** 6
    return 4 * epsilon * power * (power - 1)


def lone_atom(epsilon, sigma, volume, temperature, cutoff=12):
    """W and the mean energy in K, as radial integrals."""

    def integral(function):
        def shell(r):
            return 4 * np.pi * r * r * function(lennard_jones(r, epsilon, sigma))

        return quad(shell, 0.05, cutoff, points=[sigma], limit=200, epsrel=1e-11)[0] / volume

    core = 4 * np.pi / 3 * 0.05**3 / volume
    boltzmann = 1 - core + integral(lambda u: np.expm1(-u / temperature))
    return boltzmann, integral(lambda u: u * np.exp(-u / temperature)) / boltzmann


def image_shifts(crystal, reach):
    """All lattice vectors that can bring an atom of the cell within reach of a point in it."""
    counts = np.ceil(reach / crystal.widths).astype(int)
    return (np.array(list(np.ndindex(*(2 * counts + 1)))) - counts) @ crystal.cell


def distances(crystal, points, reach):
    """Yields, for each image, the distances from the points to the atoms."""
    folded = points @ np.linalg.inv(crystal.cell) % 1 @ crystal.cell
    atoms = crystal.fractions % 1 @ crystal.cell
    for shift in image_shifts(crystal, reach):
        yield np.linalg.norm(folded[:, None] - (atoms + shift), axis=2)


def site_energy(crystal, site, points, cutoff=12):
    epsilon, sigma = np.array([mixed(site, element) for element in crystal.elements]).T
    return sum(
        (lennard_jones(r, epsilon, sigma) * (r < cutoff)).sum(axis=1)
        for r in distances(crystal, points, cutoff)
    )


def widom(crystal, guest, temperature, cutoff=12, power=13, repeats=16):
    """W and its standard error, from scrambled Sobol points."""
    means = []
    for seed in range(repeats):
        points = qmc.Sobol(3, seed=seed).random_base2(power) @ crystal.cell
        energy = site_energy(crystal, GUESTS[guest][0], points, cutoff)
        means.append(np.exp(-energy / temperature).mean())
    return np.mean(means), np.std(means, ddof=1) / np.sqrt(repeats)
