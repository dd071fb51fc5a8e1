"""Aluminium, ions and their places, against the rules of chemistry and a plain Ewald sum."""

import h5py
import numpy as np
import oracle
import pytest
from frameworks import FRAMEWORKS
from support import Crystal, read_rows, refusal, shell, table

QUICK = "--cutoff 6"


@pytest.fixture
def folder(tmp_path):
    for name in ("LTA", "CHA", "MIL-47"):
        FRAMEWORKS[name].write_cif(tmp_path / f"{name}.cif")
    return tmp_path


def cations(folder, host, options):
    done = shell(
        f"cif2h5 {host}.cif | cations {QUICK} {options} -o out.h5; reduce out.h5", cwd=folder
    )
    return read_rows(done.stdout)[0], Crystal.from_stream(folder / "out.h5"), done.stderr


def apart(crystal, one, other):
    elements = np.array(crystal.elements)
    gaps = crystal.fractions[elements == one][:, None] - crystal.fractions[elements == other]
    return np.linalg.norm((gaps - np.round(gaps)) @ crystal.cell, axis=2)


@pytest.mark.parametrize(
    ("host", "ratio", "cells", "aluminium"),
    [("CHA", 1, 1, 6), ("CHA", 3, 1, 3), ("CHA", 23, 2, 1), ("LTA", 2, 1, 8)],
)
def test_aluminium_keeps_apart_and_ions_make_the_cell_neutral(
    folder, host, ratio, cells, aluminium
):
    row, made, said = cations(folder, host, f"--ion Na --si-al {ratio}")
    assert (row["cells"], row["aluminium"], row["ions"]) == (cells, aluminium, aluminium)
    assert row["si_al"] == ratio
    assert [f"now has {cells} of its cells" in line for line in said.splitlines()] == [True] * (
        cells > 1
    )
    beside = (apart(made, "O", "Al") < 2).sum(axis=1)
    assert beside.max() == 1 and beside.sum() == 4 * aluminium
    oxygens = made.charges[np.array(made.elements) == "O"]
    assert (oxygens == np.where(beside, -0.89, -0.75)).all() and abs(made.charges.sum()) < 1e-9
    assert apart(made, "Na", "O").min() > 2.2
    with h5py.File(folder / "out.h5") as file:
        assert (file["atoms/mobile"][:] == (np.array(made.elements) == "Na")).all()


def test_the_seed_alone_decides(folder):
    run = f"cations {QUICK} --ion Na --si-al 3 --seed"
    shell(
        f"cif2h5 CHA.cif | {run} 1 -o alone.h5; cif2h5 CHA.cif | {run} 2 -o other.h5; "
        f"cif2h5 CHA.cif LTA.cif | {run} 1 --threads 2 -o both.h5",
        cwd=folder,
    )
    alone, other, both = (
        Crystal.from_stream(folder / f"{n}.h5") for n in ("alone", "other", "both")
    )
    assert (alone.fractions == both.fractions).all() and alone.elements == both.elements
    assert alone.elements != other.elements


def test_each_ion_ends_in_the_best_place_that_the_others_leave_it(folder):
    _, made, _ = cations(folder, "CHA", "--ion Na --si-al 3")
    elements = np.array(made.elements)
    oxygens = Crystal(made.cell, ["O"] * 24, made.fractions[elements == "O"])
    random = np.random.default_rng(0)
    anywhere = random.random((3000, 3)) @ made.cell
    for ion in np.flatnonzero(elements == "Na"):
        rest = np.arange(len(elements)) != ion
        others = Crystal(made.cell, elements[rest], made.fractions[rest], made.charges[rest])
        own = made.positions[ion]
        points = np.vstack([own, own + random.normal(0, 0.2, (200, 3)), anywhere])
        energy = 0.8 * oracle.COULOMB * oracle.potential(others, points)
        for r in oracle.distances(oxygens, points, 6):
            energy += (oracle.lennard_jones(r, 23, 3.4) * (r < 6)).sum(axis=(1, 2))
        assert energy[0] < energy.min() + 100


def test_a_second_run_replaces_the_ions_and_drops_old_results(folder):
    (folder / "more.ff").write_text("base trappe-zeo\nelement Ca 120 3.0 1.6\n")
    first = f"cif2h5 CHA.cif | cations {QUICK} --ion Na --si-al 1 | insert --guest He --error 0.5"
    again = f"cations {QUICK} --forcefield more.ff --ion Ca,Na --count 2,2"
    done = shell(f"{first} | {again} | reduce", cwd=folder)
    assert read_rows(done.stdout)[0]["formula"] == "Al6Ca2Na2O24Si6"
    assert "held still" in done.stderr and "without /insert" in done.stderr


def test_a_zeolite_keeps_its_aluminium_and_its_ions_are_placed_anew(folder):
    _, made, _ = cations(folder, "CHA", "--ion Na --si-al 2")
    Crystal(made.cell, made.elements, made.fractions).write_cssr(folder / "plain.cssr")
    shell(f"cssr2h5 plain.cssr | cations {QUICK} --ion Na -o again.h5", cwd=folder)
    again = Crystal.from_stream(folder / "again.h5")
    assert again.elements == made.elements and (again.charges == made.charges).all()
    uncharged = "cssr2h5 {} | insert --guest CO2 --forcefield trappe-zeo >/dev/null"
    assert "pipe it through cations" in refusal(uncharged, folder / "plain.cssr")


def test_kept_ions_stay_where_the_file_has_them_and_become_mobile(folder):
    (folder / "more.ff").write_text("base trappe-zeo\nelement Ca 120 3.0 1.6\n")
    _, made, _ = cations(folder, "CHA", "--forcefield more.ff --ion Ca,Na --count 2 --si-al 1")
    mixed = np.random.default_rng(0).permutation(len(made.elements))
    Crystal(made.cell, np.array(made.elements)[mixed], made.fractions[mixed]).write_cssr(
        folder / "own.cssr"
    )
    run = "cssr2h5 own.cssr | cations --forcefield more.ff --keep-places --ion"
    shell(f"{run} Na,Ca -o kept.h5", cwd=folder)
    kept = Crystal.from_stream(folder / "kept.h5")
    for ion in "Na", "Ca":
        given, found = (
            np.sort(x.fractions[np.array(x.elements) == ion], axis=0) for x in (made, kept)
        )
        assert found == pytest.approx(given, abs=1e-9)
    with h5py.File(folder / "kept.h5") as file:
        assert (file["atoms/mobile"][:] == np.isin(kept.elements, ["Na", "Ca"])).all()
    assert abs(kept.charges.sum()) < 1e-9


@pytest.mark.parametrize(
    ("lost", "words"),
    [(0, "is 0.9 A from"), (1, "still has -0.8 e"), (3, "no Na to keep"), (39, "but its ions")],
)
def test_ions_that_overlap_or_are_missing_are_not_kept(folder, lost, words):
    _, made, _ = cations(folder, "CHA", "--ion Na --si-al 3")
    made.fractions[-3] = made.fractions[0] + 0.9 * np.linalg.inv(made.cell)[0]
    rest = slice(-3, None) if lost == 39 else slice(39 - lost)
    path = Crystal(made.cell, made.elements[rest], made.fractions[rest]).write_cssr(folder / "x")
    run = "cssr2h5 --allow-overlaps {} | cations --ion Na --keep-places >/dev/null"
    assert words in refusal(run, path)


def test_own_ions_are_never_lost_or_doubled_in_silence(folder):
    (folder / "more.ff").write_text("base trappe-zeo\nelement Ca 120 3.0 1.6\n")
    _, made, _ = cations(folder, "CHA", "--ion Na --si-al 2")
    run = f"cations {QUICK} --forcefield more.ff -o again.h5"
    assert "loses its ions of Na" in shell(f"{run} --ion Ca out.h5", cwd=folder).stderr
    assert "ions of Na too" in refusal(f"cd {{}} && {run} --ion Ca --keep-places out.h5", folder)
    made.write_cssr(folder / "own.cssr")
    said = shell(f"cssr2h5 own.cssr | {run} --ion Na", cwd=folder).stderr
    assert "has Na of its own, which is replaced" in said
    run = f"cssr2h5 {{}} | charges --net-charge -1 | cations {QUICK} --forcefield uff --ion Na"
    assert "stays still beside the new" in shell(f"{run} >/dev/null", salt(folder)).stderr


def salt(folder):
    """A MOF with two Na in its channel, and no charges."""
    mof = FRAMEWORKS["MIL-47"].crystal()
    places = np.random.default_rng(0).random((300, 3))
    gaps = (places[:, None] - mof.fractions + 0.5) % 1 - 0.5
    first = places[np.linalg.norm(gaps @ mof.cell, axis=2).min(axis=1).argmax()]
    fractions = np.vstack([mof.fractions, first, (first + 0.5) % 1])
    return Crystal(mof.cell, [*mof.elements, "Na", "Na"], fractions).write_cssr(folder / "salt")


def test_kept_ions_keep_their_charges_with_their_framework(folder):
    shell("cssr2h5 {} | charges -o given.h5", salt(folder), cwd=folder)
    shell("cations --forcefield uff --ion Na --keep-places given.h5 -o kept.h5", cwd=folder)
    given, kept = (Crystal.from_stream(folder / f"{name}.h5") for name in ("given", "kept"))
    assert (kept.charges[:-2] == given.charges[:-2]).all()
    assert kept.charges[-2:] == pytest.approx([given.charges[-2:].mean()] * 2)
    assert abs(kept.charges[-1] - 1) > 0.05


def test_any_charged_host_takes_ions_of_their_own_valence(folder):
    host = FRAMEWORKS["MIL-47"].crystal()
    host.charges -= (2 + host.charges.sum()) / len(host.charges)
    path = host.write_cssr(folder / "anion.cssr")
    for ion, count in (("K", 2), ("Mg", 1)):
        run = f"cssr2h5 {{}} | cations {QUICK} --forcefield uff --ion {ion} | reduce"
        assert table(run, path)[0]["ions"] == count


def test_silica_gets_no_ions_and_its_labels_mean_what_they_did(folder):
    row, _, said = cations(folder, "CHA", "--ion Na")
    assert row["ions"] == 0 and "--si-al gives it aluminium" in said
    cif = folder / "CHA.cif"
    cif.write_text(cif.read_text().replace("\nO1 ", "\nOa "))
    rows = table("cif2h5 {} | insert --forcefield trappe-zeo --print-types", cif)
    assert [row["type"] for row in rows if row["label"] == "Oa"] == ["O"]


@pytest.mark.parametrize(
    ("host", "options", "status", "words"),
    [
        ("CHA", "--ion Na --si-al 0.9", 2, "cannot be below 1"),
        ("CHA", "--ion sodium", 2, "not 'sodium'"),
        ("CHA", "--ion Na,na --count 1", 2, "twice"),
        ("CHA", "--ion Na --count 1,2", 2, "a number for each"),
        ("CHA", "--ion Na --keep-places --si-al 3", 2, "cannot be given with --si-al"),
        ("CHA", "--ion Na --keep-places --count 3", 2, "cannot be given with --count"),
        ("CHA", "--ion Na,Na2 --keep-places", 2, "one --ion of each element"),
        ("CHA", "--ion K --si-al 3", 1, "no parameters for the element K"),
        ("CHA", "--ion Na --si-al 3 --count 2", 1, "still has -0.8 e"),
        ("CHA", "--ion Na --si-al 5000", 1, "no whole number of aluminium"),
        ("CHA", "--ion Na --si-al 3 --forcefield uff", 1, "a force field with charges"),
        ("CHA", "--ion Na --si-al 3 --forcefield {}", 1, "no atom repels"),
        ("MIL-47", "--ion Na --si-al 3", 1, "no silicon"),
    ],
)
def test_what_cannot_be_done_is_refused(folder, host, options, status, words):
    soft = folder / "soft.ff"
    soft.write_text("base trappe-zeo\nion-pair Na O 0 0\nion-pair Oa Na 0 0\n")
    shell(f"cif2h5 {host}.cif -o in.h5", cwd=folder)
    run = f"cations {{}} {options} -o {{}}"
    paths = [folder / "in.h5", *[soft] * ("{}" in options), folder / "out.h5"]
    assert words in refusal(run, *paths, status=status)
    assert not (folder / "out.h5").exists()


def test_a_cif_keeps_the_oxygens_types_and_gcmc_says_that_its_ions_are_still(folder):
    made = "cif2h5 {} | cations --ion Na --si-al 11 -o {}"
    shell(made, folder / "CHA.cif", folder / "ions.h5")
    shell("h5export ions.h5 -o ions.cif && cif2h5 ions.cif -o still.h5", cwd=folder)
    run = "gcmc --forcefield trappe-zeo --guest CO2 --pressure 1 --max-moves 100 -o out.h5 {}"
    assert "warning" not in shell(run, "ions.h5", cwd=folder).stderr
    (warning,) = [
        x for x in shell(run, "still.h5", cwd=folder).stderr.split("\n") if "warning" in x
    ]
    assert "the Na of ions is held still" in warning


def test_with_keep_going_the_cause_is_a_status(folder):
    run = f"cif2h5 CHA.cif MIL-47.cif | cations {QUICK} --ion Na --si-al 5 --keep-going | reduce"
    good, bad = read_rows(shell(run, cwd=folder).stdout)
    assert good["status"] == "ok" and "no silicon" in bad["status"]


@pytest.mark.slow
def test_rings_of_five_set_a_lowest_ratio(shared):
    run = "cif2h5 {} | cations --ion Na --si-al 1.4 >/dev/null"
    assert "lowest ratio found" in refusal(run, shared / "reference/structures/MFI_SI.cif")


@pytest.mark.slow
@pytest.mark.lengthy
def test_zeolite_a_has_its_ions_at_the_rings_of_six_and_of_eight(folder):
    """It has 64 and 24 of them. This sodium is too large for the first, and sits on either side."""
    row, made, _ = cations(folder, "LTA", "--ion Na --si-al 1")
    assert (row["cells"], row["formula"]) == (8, "Al96Na96O384Si96")
    ions = made.fractions[np.array(made.elements) == "Na"] * 2

    def filled(centres, reach):
        """How many of the centres, in each of the eight small cells, have an ion."""
        centres = (np.array(centres)[:, None] + list(np.ndindex(2, 2, 2))).reshape(-1, 3)
        gaps = (centres[:, None] - ions + 1) % 2 - 1
        return (np.linalg.norm(gaps, axis=2).min(axis=1) * 11.8671 < reach).sum()

    assert filled(0.2 + 0.6 * np.array(list(np.ndindex(2, 2, 2))), 2.3) >= 60
    assert filled(0.5 - np.eye(3) / 2, 2) >= 22


@pytest.mark.parametrize("order", ["", "--si-al 11"])
def test_the_printed_force_field_types_atoms_as_the_built_in_one_does(folder, order):
    cif, printed = folder / "CHA.cif", folder / "printed.ff"
    cif.write_text(cif.read_text().replace("\nO1 ", "\nOa "))
    shell("insert --guest CO2 --forcefield trappe-zeo --print-forcefield -o {}", printed)
    shell(f"cif2h5 {{}} | cations {QUICK} --ion Na {order} -o {{}}", cif, folder / "x.h5")
    run = "insert --forcefield {} --print-types {}"
    assert table(run, printed, folder / "x.h5") == table(run, "trappe-zeo", folder / "x.h5")
