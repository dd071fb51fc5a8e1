"""Loadings and heats in hosts whose ions move."""

import h5py
import numpy as np
import oracle
import pytest
from gcmc_oracle import activity
from scipy.ndimage import map_coordinates
from support import Crystal, read_rows, refusal, shell
from test_gcmc import KJ_MOL, assert_same_heat, assert_same_loading

EDGE, CUTOFF, TEMPERATURE = 13.0, 6.5, 500
SITE = (150, 3.0)  # every epsilon and sigma
ION, DIPOLE = 0.22, 0.5
MODEL = f"""base none
cutoff {CUTOFF}
shift yes
element O {SITE[0]} {SITE[1]}
element Na {SITE[0]} {SITE[1]} {ION}
element K {SITE[0]} {SITE[1]} {ION}
guest polar 30
critical 0 0 0
site plus {SITE[0]} {SITE[1]} {DIPOLE} 0 0 0.5
site minus {SITE[0]} {SITE[1]} {-DIPOLE} 0 0 -0.5
"""
HOST = Crystal(np.eye(3) * EDGE, ["O"] * 2, [[0, 0, 0], [0.5, 0.4, 0.1]], [-1.4 * ION, -0.6 * ION])
GCMC = f"gcmc --forcefield model.ff --temperature {TEMPERATURE}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ions")
    (folder / "model.ff").write_text(MODEL)
    HOST.write_cssr(folder / "host.cssr")
    Crystal(HOST.cell, HOST.elements, HOST.fractions, [0.2, -0.2]).write_cssr(folder / "bare.cssr")
    run = "cations --forcefield model.ff"
    shell(f"cssr2h5 host.cssr | {run} --ion Na,K --count 1 -o host.h5", cwd=folder)
    shell(f"cssr2h5 bare.cssr | {run} --ion Na -o bare.h5", cwd=folder)
    return folder


def rows_of(folder, command):
    return read_rows(shell(f"{command} | reduce", cwd=folder).stdout)


def by_sampling_anywhere(count=300000, points=9):
    """The dipole's mean Boltzmann factor and its energy, the ions' response included, with errors."""
    steps = (np.array(list(np.ndindex(*[points + 2] * 3))) - 1 + 1e-6) * EDGE / 2 / (points - 1)
    lone = Crystal(HOST.cell, ["O"], [[0, 0, 0]], [1])
    images = oracle.potential(lone, steps) - 1 / np.linalg.norm(steps, axis=1)
    images = images.reshape([points + 2] * 3)

    def of_images(gaps):
        return map_coordinates(
            images, (abs(gaps) * 2 / EDGE * (points - 1) + 1).T, order=2, mode="mirror"
        )

    def pair(one, other, product):
        gaps = (one - other + EDGE / 2) % EDGE - EDGE / 2
        r = np.linalg.norm(gaps, axis=-1)
        shifted = oracle.lennard_jones(r, *SITE) - oracle.lennard_jones(CUTOFF, *SITE)
        return shifted * (r < CUTOFF) + oracle.COULOMB * product * (1 / r + of_images(gaps))

    def with_host(places, charge):
        return sum(pair(places, at, charge * q) for at, q in zip(HOST.positions, HOST.charges))

    random = np.random.default_rng(0)
    places = random.random((count, 3)) * EDGE
    alone = with_host(places, ION)
    weight = np.exp(-alone / TEMPERATURE)
    chosen = random.choice(count, (2, count), p=weight / weight.sum())
    ions = places[chosen]
    between = pair(ions[0], ions[1] + 1e-9, ION**2)
    empty = alone[chosen].sum(axis=0) + between

    centres, axes = random.random((count, 3)) * EDGE, random.normal(size=(count, 3))
    axes /= np.linalg.norm(axes, axis=1)[:, None]
    guest = oracle.COULOMB * DIPOLE**2 * -2 * np.pi / 3 / EDGE**3  # with its own images
    for sign in (1, -1):
        site, charge = centres + sign * axes / 2, sign * DIPOLE
        guest = guest + with_host(site, charge) + sum(pair(site, at, charge * ION) for at in ions)

    without, held = (np.exp(-u / TEMPERATURE).reshape(20, -1) for u in (between, between + guest))
    mean = lambda u, weight: (u.reshape(20, -1) * weight).sum(axis=1) / weight.sum(axis=1)  # noqa: E731
    blocks = (
        held.sum(axis=1) / without.sum(axis=1),
        mean(empty + guest, held) - mean(empty, without),
    )
    return [(block.mean(), block.std() / 19**0.5) for block in blocks]


@pytest.mark.slow
def test_a_dilute_dipole_among_two_ions_matches_plain_sampling(folder, device):
    (factor, factor_error), (energy, energy_error) = by_sampling_anywhere()
    ideal = activity(1000, TEMPERATURE) * EDGE**3
    run = f"{GCMC} --guest polar --fugacity 1000 --moves 6e5 --device {device} host.h5"
    (row,) = rows_of(folder, run)
    assert factor_error < 0.01 * factor and row["status"] == "ok"
    assert_same_loading(row, ideal * factor, ideal * factor_error, "molecules_per_cell")
    assert_same_heat(row, (TEMPERATURE - energy) * KJ_MOL, energy_error * KJ_MOL)
    still = f"insert --forcefield model.ff --temperature {TEMPERATURE} --guest polar host.h5"
    assert abs(rows_of(folder, still)[0]["boltzmann"] / factor - 1) > 0.1


@pytest.mark.slow
def test_ions_that_no_guest_feels_change_no_loading_or_heat(folder, device):
    pairs = [f"pair {site} {ion} 0 0" for site in ("Xe", "Kr") for ion in ("Na", "K")]
    (folder / "ghosts.ff").write_text("\n".join(pairs))
    run = f"{GCMC} --forcefield ghosts.ff --mixture Xe:0.3,Kr:0.7 --pressure 300bar --tail"
    run += f" --moves 4e5 --device {device}"
    among = rows_of(folder, f"{run} host.h5")
    for row, alone in zip(among, rows_of(folder, f"cssr2h5 host.cssr | {run}")):
        count = alone["molecules_per_cell"]
        error = count * alone["loading_err"] / alone["loading_mol_kg"]
        assert count > 1 and row["status"] == "ok"
        assert_same_loading(row, count, error, "molecules_per_cell")
        assert_same_heat(row, alone["qst_kJ_mol"], alone["qst_err"])
        masses = 2 * 15.999 + 22.990 + 39.098
        assert row["loading_mol_kg"] == pytest.approx(
            1000 * row["molecules_per_cell"] / masses, 1e-3
        )


def test_a_host_gets_the_same_result_whatever_ions_the_others_have(folder, device):
    run = f"{GCMC} --guest Ar,polar --pressure 2bar --max-moves 3e4 --device {device} --error 0.05"
    alone = [row for name in ("bare", "host") for row in rows_of(folder, f"{run} {name}.h5")]
    together = rows_of(folder, f"h5merge bare.h5 host.h5 | {run}")
    assert sorted(map(str, together)) == sorted(map(str, alone))


def test_a_kept_configuration_has_each_ion_once_where_it_moved_to(folder, device):
    run = f"{GCMC} --guest Ar --pressure 50bar --cutoff 7 --max-moves 3e4 --keep-molecules"
    shell(f"{run} --device {device} host.h5 -o kept.h5; h5export kept.h5 -o kept.xyz", cwd=folder)
    with h5py.File(folder / "kept.h5") as file:
        species = list(file["molecules/species"].asstr())
        moved = file["molecules/sites/position"][0] - file["atoms/position"][2]
    assert species[:16] == ["Na", "K"] * 8 and set(species[16:]) == {"Ar"}
    assert abs((moved + EDGE / 2) % EDGE - EDGE / 2).max() > 0.05
    atoms = [line.split()[0] for line in (folder / "kept.xyz").read_text().splitlines()[2:]]
    assert [atoms.count(element) for element in ("O", "Na", "K")] == [16, 8, 8]


def test_ions_stay_still_without_charges_and_count_towards_a_limit(folder):
    run = f"{GCMC} --guest Ar --pressure 1bar --no-charges --error 0.1 host.h5 -o still.h5"
    assert "held still" in shell(run, cwd=folder).stderr
    names = "He Ar Kr Xe CH4 N2 O2".split()
    mixture = ",".join(f"{name}:{0.4 if name == 'He' else 0.1}" for name in names)
    run = f"gcmc --mixture {mixture} --pressure 1bar {{}} >/dev/null"
    assert "past the limit of 8" in refusal(run, folder / "host.h5")


def test_an_ion_that_starts_high_up_a_wall_slides_down(folder, device):
    (folder / "wide.ff").write_text("ion-pair Na O 150 4\nion-pair K O 150 4\n")
    inside = np.vstack([HOST.fractions, HOST.fractions + [1.5 / EDGE, 0, 0]])
    Crystal(HOST.cell, ["O", "O", "Na", "K"], inside, [*HOST.charges, ION, ION]).write_cssr(
        folder / "walled.cssr"
    )
    kept = "cssr2h5 --allow-overlaps walled.cssr | cations --forcefield model.ff --ion Na,K"
    run = f"{GCMC} --forcefield wide.ff --guest Ar --pressure 1 --max-moves 1e5 --keep-molecules"
    shell(f"{kept} --keep-places | {run} --device {device} -o slid.h5", cwd=folder)
    with h5py.File(folder / "slid.h5") as file:
        gaps = file["molecules/sites/position"][:2][:, None] - HOST.positions
    assert np.linalg.norm((gaps + EDGE / 2) % EDGE - EDGE / 2, axis=2).min() > 3
