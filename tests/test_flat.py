"""Flat runs, against exact distributions, NIST's tables and direct runs."""

import numpy as np
import pytest
from oracle import COULOMB
from scipy.integrate import quad
from scipy.spatial.transform import Rotation
from scipy.stats import poisson, qmc
from stepped import BOLTZMANN, SLIT, beside_nist, lj_file, slit, water_in_mof303
from support import TESTDATA, column, refusal, shell, table
from test_gcmc import assert_same_heat, assert_same_loading
from test_pockets import cages_in_a_row

# A hundred molecules of liquid fill this box, with a barrier of several kT on the way.
SMALL_FLUID = "--box 15 --cutoff 7.5 --tail --guest LJ --temperature 100"
FUGACITIES = "--fugacity 5e5,1.1e6,1.2e6,1.3e6,1.8e6"


def molecules(row):
    return row["molecules_per_cell"]


def test_an_ideal_gas_has_poissons_distribution(tmp_path, device):
    (tmp_path / "ideal.ff").write_text("guest X 40\nsite A 0 0 0 0 0 0\n")
    fugacity = 40 * BOLTZMANN * 300 / 24**3
    shell(
        f"gcmc --forcefield ideal.ff --box 24 --guest X --temperature 300 --method flat "
        f"--fugacity {fugacity / 1e9},{fugacity / 8},{fugacity} --device {device} -o run.h5",
        cwd=tmp_path,
    )
    rows = table("reduce {}", tmp_path / "run.h5")
    assert column(rows, "molecules_per_cell") == pytest.approx([4e-8, 5, 40], rel=2e-3)
    assert set(column(rows, "status")) == {"ok"}
    states = table("reduce --of macrostates {}", tmp_path / "run.h5")
    numbers = column(states, "molecules")
    assert list(numbers) == list(range(len(states))) and poisson.sf(numbers[-1], 40) < 1e-3
    assert column(states, "ln_probability") == pytest.approx(poisson.logpmf(numbers, 40), abs=0.01)
    assert table("reduce --of loops {}", tmp_path / "run.h5") == []


@pytest.fixture(scope="module")
def stepped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stepped")
    run = f"gcmc --forcefield {{}} {SMALL_FLUID} {FUGACITIES} --method flat --error 0.02 -o {{}}"
    shell(run, lj_file(folder), folder / "run.h5")
    return folder / "run.h5"


@pytest.mark.slow
def test_two_molecules_have_the_second_virial_coefficient(stepped):
    states = table("reduce --of macrostates {}", stepped)
    ln, error = column(states, "ln_probability"), column(states, "ln_probability_err")
    activity = states[0]["fugacity_Pa"] * 15**3 / (BOLTZMANN * 100)

    def energy(r):  # over kT
        return 4 * ((3 / r) ** 12 - (3 / r) ** 6)

    pair = 1 + quad(lambda r: 4 * np.pi * r * r * np.expm1(-energy(r)), 0.1, 7.5)[0] / 15**3
    tail = quad(lambda r: 2 * np.pi * r * r * energy(r), 7.5, np.inf)[0] / 15**3  # times N²
    assert ln[1] - ln[0] == pytest.approx(np.log(activity) - tail, abs=0.005)
    assert ln[2] - ln[1] == pytest.approx(np.log(activity * pair / 2) - 3 * tail, abs=0.01)
    assert np.exp(ln).sum() == pytest.approx(1, abs=1e-3) and (error > 0).all()


@pytest.mark.slow
def test_a_loop_is_where_ln_pi_has_two_peaks(stepped):
    (loop,) = table("reduce --of loops {}", stepped)
    assert loop["status"] == "ok" and loop["empties_Pa"] < loop["step_Pa"] < loop["fills_Pa"]
    states = table("reduce --of macrostates {}", stepped)
    numbers = column(states, "molecules")

    def weights(fugacity):
        ln = column(states, "ln_probability") + numbers * np.log(
            fugacity / states[0]["fugacity_Pa"]
        )
        return np.exp(ln - np.logaddexp.reduce(ln))

    at_step = weights(loop["step_fugacity_Pa"])
    assert at_step[numbers < 45].sum() == pytest.approx(0.5, abs=0.03)
    assert np.log(at_step.max() / at_step[20:70].min()) == pytest.approx(
        loop["barrier_kT"], abs=0.3
    )
    for row in table("reduce {}", stepped):
        assert molecules(row) == pytest.approx(weights(row["fugacity_Pa"]) @ numbers, rel=1e-3)


@pytest.mark.slow
def test_flat_and_direct_agree_on_both_sides_of_a_step(stepped):
    run = f"gcmc --forcefield {{}} {SMALL_FLUID} --fugacity 5e5,1.8e6 --method direct | reduce"
    vapour, liquid = table(run, lj_file(stepped.parent))
    rows = table("reduce {}", stepped)
    assert molecules(vapour) == pytest.approx(molecules(rows[0]), rel=0.04)
    assert molecules(liquid) == pytest.approx(molecules(rows[-1]), rel=0.04)
    assert molecules(liquid) > 30 * molecules(vapour)


@pytest.mark.slow
def test_a_run_goes_on_for_a_point_on_a_step(irmof1):
    run = (
        "gcmc --guest Xe --temperature 200 --relative-pressure 0.02,0.022,0.025,0.03 --method flat"
    )
    rows = table(f"{run} --error 0.05 {{}} | reduce", irmof1)
    loadings = column(rows, "loading_mol_kg")
    assert loadings[-1] > 2 * loadings[0] and set(column(rows, "status")) == {"ok"}
    assert all(column(rows, "loading_err") <= 0.1 * loadings)


@pytest.mark.slow
@pytest.mark.lengthy
def test_auto_turns_to_a_flat_run_where_direct_ones_stay_apart(tmp_path):
    run = f"cssr2h5 {{}} | gcmc {SLIT} --fugacity 1e4,4.5e5"
    files = slit(tmp_path), lj_file(tmp_path)
    direct = table(f"{run} --method direct --max-moves 2e7 | reduce", *files)
    assert list(column(direct, "status")) == ["ok", "bistable"]
    shell(f"{run} -o {{}}", *files, tmp_path / "auto.h5")
    dilute, looped = table("reduce {}", tmp_path / "auto.h5")
    assert dilute["status"] == looped["status"] == "ok"
    assert_same_loading(dilute, direct[0]["loading_mol_kg"], direct[0]["loading_err"])
    ways = table("reduce --of branches {}", tmp_path / "auto.h5")[-1]
    assert ways["adsorption_mol_kg"] < 0.2 * ways["desorption_mol_kg"]
    assert ways["adsorption_mol_kg"] <= looped["loading_mol_kg"] <= ways["desorption_mol_kg"]


@pytest.mark.parametrize(
    "options",
    [
        "--guest CH4 --pressure 1,5bar,65bar",
        "--guest CO2 --pressure 0.1bar,3bar --no-host-charges",
        "--guest propane --pressure 1kPa,10kPa",
        "--guest H2 --temperature 77 --pressure 1kPa,20kPa --feynman-hibbs",
    ],
)
@pytest.mark.slow
@pytest.mark.lengthy
def test_flat_and_direct_agree_in_a_host(irmof1, device, options):
    run = f"gcmc {options} --error 0.02 --device {device} {{}} --method"
    for flat, direct in zip(
        table(f"{run} flat | reduce", irmof1), table(f"{run} direct | reduce", irmof1), strict=True
    ):
        assert flat["status"] == direct["status"] == "ok"
        assert_same_loading(flat, direct["loading_mol_kg"], direct["loading_err"])
        assert_same_heat(flat, direct["qst_kJ_mol"], direct["qst_err"])


def mean_pair_weight(places, charges, temperature, edge):
    """⟨exp(−U/kT)⟩ of two spheres with σ = 7 Å and ε = 100 K in a box, which bond when they touch."""
    along, up, turn, *euler = qmc.Sobol(6, seed=0).random_base2(20).T
    nearest, span = 5.3, edge / 2 - 5.3  # nearer they overlap, and farther they hardly meet
    r, up, turn = nearest + span * along**2, 2 * up - 1, 2 * np.pi * turn
    line = np.column_stack([up, *(np.sqrt(1 - up**2) * f(turn) for f in (np.cos, np.sin))])
    angles = [2 * np.pi * euler[0], np.arccos(2 * euler[1] - 1), 2 * np.pi * euler[2]]
    turns = Rotation.from_euler("zyz", np.column_stack(angles))
    energy = 400 * ((7 / r) ** 12 - (7 / r) ** 6) * (r < 12)
    for place, charge in zip(places, charges, strict=True):
        moved = r[:, None] * line + turns.apply(place)
        for other, its in zip(places, charges, strict=True):
            energy += COULOMB * charge * its / np.linalg.norm(moved - other, axis=1)
    dipole = charges @ places  # the images act as a conductor round the box
    energy -= COULOMB * 4 * np.pi / (3 * edge**3) * turns.apply(dipole) @ dipole
    volumes = 4 * np.pi * r**2 * 2 * span * along
    overlap = 4 / 3 * np.pi * nearest**3
    return 1 + (np.mean(volumes * np.expm1(-energy / temperature)) - overlap) / edge**3


@pytest.mark.slow
def test_exchanges_beside_a_partner_find_the_weight_of_a_dimer(tmp_path, device):
    places, charges = np.array([[1.7, 0, 0], [-1.1, 1.3, 0]]), np.array([-0.42, 0.42])
    (tmp_path / "patchy.ff").write_text(
        "guest P 40\nsite C 100 7 0 0 0 0\nsite A 0 0 -0.42 1.7 0 0\nsite D 0 0 0.42 -1.1 1.3 0\n"
    )
    states = table(
        "gcmc --forcefield {} --box 26 --guest P --temperature 240 --fugacity 0.01bar --method flat "
        f"--moves 1e7 --device {device} | reduce --of macrostates",
        tmp_path / "patchy.ff",
    )
    ln = column(states, "ln_probability")
    right = mean_pair_weight(places, charges, 240, 26)
    assert right > 2  # the bond outweighs the rest of the box
    assert 2 * np.exp(ln[2] - 2 * ln[1] + ln[0]) == pytest.approx(right, rel=0.08)  # 4 errors


@pytest.mark.slow
def test_flat_and_direct_agree_among_ions(tmp_path):
    shell("cif2h5 {} | cations --ion Na --si-al 17 -o {}", TESTDATA / "CHA.cif", tmp_path / "in.h5")
    run = "gcmc --forcefield trappe-zeo --cutoff 7 --guest CH4 --pressure 3bar --error 0.03 {} --method"
    (flat,), (direct,) = (
        table(f"{run} {m} | reduce", tmp_path / "in.h5") for m in ("flat", "direct")
    )
    assert flat["status"] == direct["status"] == "ok"
    assert_same_loading(flat, direct["loading_mol_kg"], direct["loading_err"])


def test_a_shut_host_holds_nothing(tmp_path):
    path = cages_in_a_row(1.9, 0, np.zeros(3))[0].write_cssr(tmp_path / "shut.cssr")
    run = "cssr2h5 {} | gcmc --guest Xe --pressure 1bar,2bar --block-pockets --method flat | reduce"
    assert [(row["loading_mol_kg"], row["status"]) for row in table(run, path)] == [
        (0, "blocked")
    ] * 2


@pytest.mark.parametrize("name", ["stat150", "stat120"])
@pytest.mark.slow
@pytest.mark.lengthy
def test_nists_distributions(shared, tmp_path, device, name):
    row, mean, scores = beside_nist(name, tmp_path, f"--device {device}")
    assert row["status"] == "ok" and molecules(row) == pytest.approx(mean, rel=0.03)
    assert len(scores) > mean + 30 and abs(scores).max() < 4


@pytest.mark.slow
@pytest.mark.lengthy
def test_water_leaves_all_but_the_strong_sites_of_mof303(shared):
    """The chains that begin full must lose their clusters."""
    (_, right, *_), host, model = water_in_mof303()
    options = f"--fugacity {right['fugacity']} --method direct --error 0.03 --max-moves 6e7"
    (row,) = table(f"cif2h5 {{}} | gcmc {model} {options} | reduce", host)
    assert row["status"] == "ok" and molecules(row) == pytest.approx(right["uptake"], rel=0.03)


@pytest.mark.parametrize("moves", ["1e3", "1e5", "2e6"])
def test_a_run_that_is_cut_short_says_so(tmp_path, moves):
    run = f"gcmc --forcefield {{}} {SMALL_FLUID} --fugacity 1.8e6 --method flat --error 1e-3"
    shell(f"{run} --max-moves {moves} -o {{}}", lj_file(tmp_path), tmp_path / "run.h5")
    (row,) = table("reduce {}", tmp_path / "run.h5")
    assert "flat runs" in shell("reduce --of macrostates {}", tmp_path / "run.h5").stderr
    assert row["status"] == "unconverged" and row["moves"] <= 1.1 * float(moves) + 2048


def test_the_threads_change_nothing(irmof1):
    run = (
        "gcmc --guest Kr --pressure 1bar,3bar --method flat --error 0.05 --device cpu {} --threads"
    )
    one, three = (shell(f"{run} {n} | reduce --of macrostates", irmof1).stdout for n in (1, 3))
    assert one == three and len(one.splitlines()) > 20


@pytest.mark.slow
def test_flat_results_follow_their_material(tmp_path, irmof1):
    run = "gcmc --guest Kr --pressure 1bar,2bar --method flat --error 0.05"
    shell(f"cif2h5 {{}} | {run} -o {{}}", TESTDATA / "CHA.cif", tmp_path / "a.h5")
    shell(f"{run} {{}} -o {{}}", irmof1, tmp_path / "b.h5")
    for name in "macrostates", "branches":
        both = f"cd {{}}; h5merge a.h5 b.h5 | h5pick --where material=IRMOF-1 | reduce --of {name}"
        assert table(both, tmp_path) == table(f"reduce --of {name} {{}}", tmp_path / "b.h5") != []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mixture Xe:0.5,Kr:0.5 --pressure 1bar", "pure"),
        ("--guest N2 --humidity 0.5 --pressure 1bar", "pure"),
        ("--guest Xe --pressure 1bar --keep-molecules", "--keep-molecules"),
    ],
)
def test_what_a_flat_run_cannot_do_is_refused(options, cause):
    assert cause in refusal(f"gcmc --box 24 --method flat {options}", status=2)
