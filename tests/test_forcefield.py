"""--forcefield, in our format and in RASPA's."""

import shutil

import h5py
import numpy as np
import oracle
import pytest
from support import TESTDATA, Crystal, boltzmann_error, insert, refusal, shell, table

HOST = TESTDATA / "dialects/operators.cif"
LONE = Crystal(np.eye(3) * 25, ["C"], [[0, 0, 0]])


def rod(options):
    return table(f"cd {{}} && pore-henry {{}} --insertions 2000 {options}", TESTDATA, HOST)


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("element C 80 3.1", (np.sqrt(80 * 148), (3.1 + 3.73) / 2)),
        ("mixing geometric\nelement c 80 2.1", (np.sqrt(80 * 148), np.sqrt(2.1 * 3.73))),
        ("label C* 20 3\nelement C 80 3.1\nlabel C1 1 1", (np.sqrt(20 * 148), (3 + 3.73) / 2)),
        ("pair C CH4 300 3.3 # either order", (300, 3.3)),
        ("base dreiding", (np.sqrt(47.856 * 148), (3.473 + 3.73) / 2)),
        ("guest CH4\nsite M 200 4", (np.sqrt(52.838 * 200), (3.4309 + 4) / 2)),
    ],
)
def test_a_rule_gives_its_pair(tmp_path, text, pair):
    (tmp_path / "my.ff").write_text(text)
    (row,) = insert(
        LONE, tmp_path, f"--guest CH4 --temperature 100 --error 1e-4 --forcefield {tmp_path}/my.ff"
    )
    assert row["boltzmann"] == pytest.approx(
        oracle.lone_atom(*pair, LONE.volume, 100)[0], abs=4 * boltzmann_error(row)
    )


def test_the_pairs_of_the_manual_give_irmof1s_coefficient(irmof1):
    (row,) = table(
        "insert --guest CH4 --error 1e-3 --forcefield {} {} | reduce",
        TESTDATA / "methane-pairs.ff",
        irmof1,
    )
    assert row["henry_mol_kg_Pa"] == pytest.approx(4.296e-6, rel=0.01)


def test_dreiding_falls_back_on_uff():
    uff, dreiding = (
        set(shell(f"insert --print-forcefield --forcefield {name}").stdout.splitlines())
        for name in ("uff", "dreiding")
    )
    assert (
        "element Cu 2.516 3.1137" in uff & dreiding and "element O 48.158 3.0332" in dreiding - uff
    )


def test_a_stream_holds_what_repeats_it(tmp_path):
    options = "--guest Rod --insertions 2000 --forcefield"
    shell(
        f"cif2h5 {{}} | insert --tail --cutoff 9 {options} {{}} -o a.h5",
        HOST,
        TESTDATA / "example.ff",
        cwd=tmp_path,
    )
    with h5py.File(tmp_path / "a.h5") as file:
        stored = file["insert/Rod_298K"].attrs["forcefield"].decode()
    (tmp_path / "stored.ff").write_text(stored)
    assert shell(f"insert --print-forcefield {options} stored.ff", cwd=tmp_path).stdout == stored
    assert table(f"cd {{}} && insert {options} stored.ff a.h5 | reduce", tmp_path) == table(
        "reduce {}", tmp_path / "a.h5"
    )


@pytest.mark.parametrize(
    "options",
    [
        "--forcefield raspa2 --guest Rod",
        "--forcefield raspa2/force_field_mixing_rules.def --guest raspa2/Rod.def",
        "--forcefield raspa2/pseudo_atoms.def --forcefield raspa2/Rod.def --guest Rod",
        "--forcefield raspa3 --guest Rod",
        "--forcefield raspa3/force_field.json --forcefield raspa3/Rod.json --guest Rod",
    ],
)
def test_raspas_files_give_the_same_model(options):
    assert rod(options) == rod("--forcefield example.ff --guest Rod")


def test_a_guest_of_raspas_is_its_own_or_is_warned_of():
    printed = shell("insert --print-forcefield --forcefield {} --guest Ar,Xe", TESTDATA / "raspa2")
    assert (
        "site Ar 100 3.3" in printed.stdout and "Xe has the built-in parameters" in printed.stderr
    )


def test_a_force_field_can_supply_the_hosts_charges(tmp_path):
    (tmp_path / "my.ff").write_text("element Zn 62.399 2.4616 0.5\nelement O 30.193 3.1181 -0.5\n")
    atoms = np.eye(3) * 9, ["Zn", "O"], [[0, 0, 0], [0.2, 0, 0]]
    given = insert(Crystal(*atoms), tmp_path, f"--guest N2 --forcefield {tmp_path}/my.ff")
    assert given == insert(Crystal(*atoms, [0.5, -0.5]), tmp_path, "--guest N2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("elemnt C 1 2", "my.ff:1: unknown keyword 'elemnt'"),
        ("\nelement C 52,8 3.4", "my.ff:2: '52,8' is not a number"),
        ("element C 3.4 52.8", "epsilon comes first"),
        ("element Qq 1 2", "not an element"),
        ("element C 1 2\nelement c 1 3", "given twice"),
        ("element C 1", "expected element SYMBOL"),
        ("pair CH5 C 1 2", "not a guest's site"),
        ("guest X\nguest Y", "X has no sites"),
        ("guest X\nsite A 1 2\nsite B 1 2", "needs its CHARGE X Y Z"),
        ("site A 1 2", "must follow a guest"),
        ("element C 1 2\nbase none", "first line"),
        ("mixing waldman-hagler", "'waldman-hagler' cannot be modelled"),
        ("base none\nelement Zn 1 2", "no parameters for the element O"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, cause):
    (tmp_path / "my.ff").write_text(text)
    assert cause in refusal("pore-henry {} --guest CH4 --forcefield {}", HOST, tmp_path / "my.ff")


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        ("raspa2/Rod.def", "rigid", "flexible", "Rod is flexible"),
        ("raspa2/Rod.def", "R_mid", "R_other", "no pseudo atom 'R_other'"),
        (
            "raspa2/force_field_mixing_rules.def",
            "Lennard-Jones  50",
            "buckingham 50",
            "'buckingham'",
        ),
        ("raspa2/force_field_mixing_rules.def", "\n6\n", "\n5\n", "more interactions than"),
        ("raspa2/force_field_mixing_rules.def", "H_ ", "N_ ", "element H"),
        ("raspa2/pseudo_atoms.def", "\n3\n", "\n4\n", "ends after 3"),
        ("raspa2/force_field.def", "R_end", "R_edn", "'R_edn'"),
        (
            "raspa3/force_field.json",
            "BinaryInteractions",
            "BinaryInteraction",
            "BinaryInteraction cannot",
        ),
        ("raspa3/Rod.json", "rigid", "flexible", "Rod is flexible"),
        ("raspa3/force_field.json", '"none"', '"morse"', "'morse'"),
        ("raspa3/force_field.json", "false,\n", "false\n", "force_field.json:5"),
    ],
)
def test_what_cannot_be_modelled_is_refused_by_name(tmp_path, path, old, new, cause):
    folder = shutil.copytree((TESTDATA / path).parent, (tmp_path / path).parent)
    (tmp_path / path).chmod(0o644)
    (tmp_path / path).write_text((TESTDATA / path).read_text().replace(old, new, 1))
    assert cause in refusal("pore-henry {} --guest Rod --forcefield {}", HOST, folder)


def test_an_alkanes_united_atom_is_not_the_hosts_carbon(tmp_path, irmof1):
    rules = [
        "Zn_ lennard-jones 60 2.5",
        "O_ none",
        "H_ none",
        "CH2 lennard-jones 56 4",
        "C lennard-jones 0.8 6.4",
    ]
    (tmp_path / "force_field_mixing_rules.def").write_text(
        "\n".join(["shifted", "no", "5", *rules, "Lorentz-Berthelot"])
    )
    assert "element C" in refusal("insert --guest CH2 --forcefield {} {}", tmp_path, irmof1)


def test_a_base_cannot_wipe_out_an_earlier_file():
    command = "insert --print-forcefield --forcefield {} --forcefield dreiding"
    assert "give it before" in refusal(command, TESTDATA / "methane-pairs.ff", status=2)


def test_a_selectivity_of_unlike_runs_is_warned_of(irmof1):
    pipe = "insert --guest Xe --insertions 64 --tail {} | insert --guest Kr --insertions 64"
    assert "differ in" in shell(f"{pipe} | reduce --selectivity Xe/Kr", irmof1).stderr
