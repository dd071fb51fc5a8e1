"""Loadings and heats against an independent program, textbook limits and `insert`."""

import gcmc_oracle
import h5py
import numpy as np
import pytest
from frameworks import FRAMEWORKS
from support import (
    GAS_CONSTANT,
    IRMOF1,
    Crystal,
    cell_of,
    column,
    copies_of,
    read_rows,
    reference_files,
    shell,
    table,
)

KJ_MOL = GAS_CONSTANT / 1000


def gcmc(crystal, folder, options):
    return table(f"cssr2h5 {{}} | gcmc {options} | reduce", crystal.write_cssr(folder / "x.cssr"))


def relative_error(row):
    return row["loading_err"] / row["loading_mol_kg"]


def assert_same_loading(row, value, error, name="loading_mol_kg"):
    allowed = 4 * np.hypot(row[name] * relative_error(row), error) + 0.002 * value
    assert abs(row[name] - value) < allowed, (row, value, error)


def assert_same_heat(row, value, error):
    assert abs(row["qst_kJ_mol"] - value) < 4 * np.hypot(row["qst_err"], error) + 0.1, (row, value)


def runs_for(rows):
    """Hosts with the same gas, temperature and pressures share a run, and so a GPU."""
    by_host, runs = {}, {}
    for row in rows:
        by_host.setdefault((row["file"], row["gas"], row["temperature_K"]), []).append(row)
    for (file, gas, temperature), own in by_host.items():
        options = (
            f"--{'mixture' if ':' in gas else 'guest'} {gas} --temperature {temperature} "
            f"--pressure {','.join(dict.fromkeys(str(row['pressure_Pa']) for row in own))}"
        )
        bare = " --no-host-charges" * (file == "IRMOF-1.cif")  # its charges are all 0
        runs.setdefault(options + bare, []).extend(own)
    return runs


def compare_with_reference(shared, core2019, options, wanted=None):
    """Returns each difference in loading, in joint errors."""
    reference = [
        row
        for row in table("cat {}", shared / "reference/gcmc.tsv")
        if wanted in (None, (row["file"], row["gas"], row["temperature_K"], row["pressure_Pa"]))
    ]
    assert reference
    scores = []
    for state, expected in runs_for(reference).items():
        files = dict.fromkeys(reference_files(expected, core2019))
        rows = table(
            f"pore-isotherm {'{} ' * len(files)} --allow-overlaps {state} {options}", *files
        )
        for ours, right in zip(rows, expected, strict=True):
            assert (ours["material"] + ".cif", ours["guest"]) == (right["file"], right["guest"])
            assert ours["status"] == "ok", ours
            assert ours["fugacity_Pa"] == pytest.approx(right["fugacity_Pa"], rel=1e-5)
            assert_same_loading(ours, right["loading_mol_kg"], right["loading_err"])
            if not np.isnan(right["heat_kJ_mol"]):
                assert_same_heat(ours, right["heat_kJ_mol"], right["heat_err"])
            error = np.hypot(ours["loading_err"], right["loading_err"])
            scores.append((ours["loading_mol_kg"] - right["loading_mol_kg"]) / error)
    return np.array(scores)


@pytest.mark.parametrize(
    "state",
    [
        ("IRMOF-1.cif", "CH4", 298, 6.5e6),
        ("MFI_SI.cif", "CH4", 298, 1000),
        ("KAXQIL_clean.cif", "Xe", 298, 20),
        ("ZIF-8.cif", "Ar", 87, 1),
        ("Cu-BTC.cif", "Xe:0.2,Kr:0.8", 298, 1e5),
        ("IRMOF-1.cif", "CO2", 298, 1e5),
        ("MIL-47.cif", "CO2", 298, 1e5),
        ("CHA_SI.cif", "N2", 298, 1e5),
        ("Cu-BTC.cif", "CO2:0.15,N2:0.85", 298, 1e5),
    ],
    ids=lambda state: f"{state[0]}-{state[1]}",
)
def test_a_row_of_the_reference(shared, state):
    compare_with_reference(shared, shared, "--error 0.02 --device cpu", state)


@pytest.mark.gpu
def test_every_row_of_the_reference(shared, core2019, gpu):
    scores = compare_with_reference(shared, core2019, "--error 0.005 --device gpu")
    print(f"{len(scores)} rows: mean {scores.mean():.2f}, spread {scores.std():.2f} joint errors")
    assert abs(scores.mean()) < 0.5 and 0.6 < scores.std() < 1.5


def test_a_crowded_mixture_matches_plain_monte_carlo(tmp_path, device):
    """The guests' attraction for each other matters here, and so does their size."""
    atoms = [[0, 0, 0], [0.2, 0.1, 0], [0.4, 0, 0.1], [0.1, 0.3, 0.2]]
    host = Crystal(cell_of([11.5, 11, 11.2], [80, 95, 105]), ["Si", "Si", "C", "O"], atoms)
    gas = "--mixture Xe:0.3,Kr:0.7 --fugacity 500bar --temperature 400"
    rows = gcmc(host, tmp_path, f"{gas} --cutoff 5.2 --error 0.004 --device {device}")
    loadings, heats = gcmc_oracle.gcmc(host, ["Xe", "Kr"], [150e5, 350e5], 400, 5.2)
    for k, row in enumerate(rows):
        assert row["status"] == "ok" and loadings[1][k] < 0.01 * loadings[0][k]
        assert_same_loading(row, loadings[0][k], loadings[1][k], "molecules_per_cell")
        assert_same_heat(row, heats[0][k] * KJ_MOL, heats[1][k] * KJ_MOL)


@pytest.mark.parametrize(
    ("guest", "temperature", "fugacity"),
    [("Ar", 298, 1), ("CO2", 298, 100), ("Ar", 150, 3e5), ("CO2", 280, 5e5)],
)
def test_an_empty_box_holds_the_gas(device, guest, temperature, fugacity):
    """At the higher fugacities B2 adds 4% to 5%, and the terms left out here about 0.05%."""
    (row,) = table(
        f"gcmc --box 26 --guest {guest} --temperature {temperature} --fugacity {fugacity} "
        f"--error 0.003 --device {device} | reduce"
    )
    activity = gcmc_oracle.activity(fugacity, temperature)
    excess = -2 * gcmc_oracle.second_virial(guest, temperature) * activity
    right = activity * 26**3 * (1 + excess + 1.5 * excess**2)
    assert row["molecules_per_cell"] == pytest.approx(right, rel=4 * 0.003)
    assert row["status"] == "ok" and np.isnan([row["loading_mol_kg"], row["excess_mol_kg"]]).all()
    if fugacity <= 100:
        assert_same_heat(row, KJ_MOL * temperature, 0)


def test_a_wide_box_is_as_dense_as_a_narrow_one(device):
    """A CPU meets only the nearby atoms of the wide one."""
    run = "gcmc --mixture Ar:0.7,Kr:0.3 --temperature 220 --fugacity 200bar --cutoff 6.5 --box"
    narrow, wide = (
        table(f"{run} {edge} --error 0.005 --device {device} | reduce") for edge in (22, 33)
    )
    assert column(wide, "molecules_per_cell") / 33**3 == pytest.approx(
        column(narrow, "molecules_per_cell") / 22**3, rel=4 * 0.005 * np.sqrt(2)
    )
    assert column(wide, "molecules_per_cell").sum() > 150


TWINS = {
    "CH4": "site twin 148 3.73 0 0 0 0",
    "N2": "site mid 0 0 0.964 0 0 0\n"
    + "\n".join(f"site end 36 3.31 -0.482 {x} 0 0" for x in (0.55, -0.55)),
}


@pytest.mark.parametrize("guest", TWINS)
@pytest.mark.lengthy
def test_twin_species_share_the_loading_of_the_pure_gas(tmp_path, device, guest):
    (tmp_path / "twin.ff").write_text(f"guest Twin 20\n{TWINS[guest]}\n")
    pure, *twins = gcmc(
        FRAMEWORKS["MIL-47"].crystal(),
        tmp_path,
        f"--forcefield {tmp_path}/twin.ff --guest {guest} --mixture {guest}:0.7,Twin:0.3 "
        f"--fugacity 10bar --error 0.01 --device {device}",
    )
    assert len(twins) == 2
    for row, share in zip(twins, (0.7, 0.3)):
        assert_same_loading(row, share * pure["loading_mol_kg"], share * pure["loading_err"])
        assert_same_heat(row, pure["qst_kJ_mol"], pure["qst_err"])


@pytest.mark.parametrize("gas", ["CH4 --pressure 20bar --tail", "N2 --pressure 3bar"])
def test_other_cells_of_a_crystal_hold_the_same(tmp_path, device, gas):
    host = FRAMEWORKS["MIL-47"].crystal()
    options = f"--guest {gas} --error 0.01 --device {device}"
    (first,) = gcmc(host, tmp_path, options)
    skewed = host.sheared([[1, 0, 0], [3, 1, 0], [0, -1, 1]])
    for other, cells in ((host.repeated([2, 1, 1]), 2), (skewed, 1)):
        (row,) = gcmc(other, tmp_path, options)
        assert_same_loading(row, first["loading_mol_kg"], first["loading_err"])
        assert row["molecules_per_cell"] / row["loading_mol_kg"] == pytest.approx(
            cells * first["molecules_per_cell"] / first["loading_mol_kg"]
        )


@pytest.mark.parametrize(
    ("host", "model"),
    [
        ("MIL-47", "Xe"),
        ("MIL-47", "CO2"),
        ("MIL-47", "CO2 --no-charges"),
        ("MIL-47", "CH4 --tail --cutoff 9"),
        ("MIL-47", "CH4 --shift --cutoff 9"),
        ("LTA", "Ar --block-pockets"),
        ("CHA", "N2 --temperature 200"),
    ],
)
def test_the_henry_regime_meets_insert(tmp_path, device, host, model):
    shell("cif2h5 {} -o in.h5", FRAMEWORKS[host].write_cif(tmp_path / "x.cif"), cwd=tmp_path)
    options = f"--guest {model} --error 0.01 --device {device} {{}}"
    (henry,) = table(f"insert {options} | reduce", tmp_path / "in.h5")
    fugacity = 1e-6 / henry["henry_mol_kg_Pa"]
    (row,) = table(f"gcmc --fugacity {fugacity} {options} | reduce", tmp_path / "in.h5")
    assert row["status"] == "ok" and relative_error(row) <= 0.01
    assert "block" not in model or henry["blocked_fraction"] > 0.1
    assert_same_loading(row, 1e-6, henry["henry_err"] * fugacity)
    assert_same_heat(row, henry["qst_kJ_mol"], henry["energy_err"])


def test_the_units_and_the_excess_follow_from_their_definitions(irmof1, device):
    (host,) = table(
        f"pores --void-fraction --device {device} {{}} | reduce --of structure,pores", irmof1
    )
    (row,) = table(
        f"gcmc --guest CH4 --pressure 65bar --error 0.05 --device {device} {{}} | reduce", irmof1
    )
    per_volume = row["loading_mol_kg"] * host["density_kg_m3"]
    assert row["molecules_per_cell"] == pytest.approx(per_volume * host["volume_A3"] * 6.02214e-7)
    assert row["loading_cm3stp_cm3"] == pytest.approx(per_volume * 0.02241397, rel=1e-6)
    assert row["loading_g_L"] == pytest.approx(per_volume * 0.016043)
    # Methane has 2,931 mol/m3 here by its reference equation, and Peng-Robinson's is 2% denser.
    in_pores = 1.02 * 2931 * host["void_fraction"] / host["density_kg_m3"]
    assert row["loading_mol_kg"] - row["excess_mol_kg"] == pytest.approx(in_pores, rel=0.04)


def test_threads_and_company_change_no_result(tmp_path, device):
    FRAMEWORKS["MIL-47"].write_cif(tmp_path / "a.cif")
    FRAMEWORKS["CHA"].write_cif(tmp_path / "b.cif")
    run = f"gcmc --guest N2 --mixture Xe:0.2,Kr:0.8 --pressure 1kPa --error 0.1 --device {device}"
    for threads in (1, 3):
        shell(f"cif2h5 a.cif b.cif | {run} --threads {threads} -o {threads}.h5", cwd=tmp_path)
    assert (tmp_path / "1.h5").read_bytes() == (tmp_path / "3.h5").read_bytes()
    both = table("reduce --format tsv {}", tmp_path / "1.h5")
    assert table(f"cif2h5 {{}} | {run} | reduce", tmp_path / "b.cif") == both[3:]
    other = table(f"cif2h5 {{}} | {run} --seed 1 | reduce", tmp_path / "b.cif")
    assert (column(other, "loading_mol_kg") != column(both[3:], "loading_mol_kg")).all()


@pytest.mark.gpu
@pytest.mark.parametrize("gas", ["--guest CH4", "--mixture CO2:0.5,propane:0.5 --temperature 400"])
def test_a_full_gpu_gives_what_an_idle_one_does(tmp_path, gpu, gas):
    """On an idle one, many warps share each chain."""
    FRAMEWORKS["MIL-47"].write_cif(tmp_path / "a.cif")
    many = copies_of(tmp_path / "a.cif", 200, tmp_path / "many")
    run = f"cif2h5 {{}} | gcmc {gas} --pressure 20bar --max-moves 1e5 --device gpu | reduce"
    alone, together = (shell(run, hosts).stdout for hosts in (many / "a-00000.cif", many))
    assert together.startswith(alone) and read_rows(alone)[0]["loading_mol_kg"] > 1


def test_a_point_that_runs_out_of_moves_says_so(device):
    run = f"pore-isotherm {{}} --guest CH4 --pressure 65bar --device {device}"
    (row,) = table(f"{run} --error 1e-5 --max-moves 2e5", IRMOF1)
    assert row["status"] == "unconverged" and 0 < row["moves"] <= 2e5 * 1.1


def test_kept_molecules_are_whole_and_lie_in_the_pores(tmp_path, device):
    host = FRAMEWORKS["MIL-47"].crystal()
    shell(
        f"cssr2h5 {{}} | gcmc --guest CO2 --pressure 1bar --error 0.05 --keep-molecules "
        f"--device {device} | h5merge - -o run.h5 && h5export run.h5 -o full.cif && "
        "cif2h5 full.cif -o full.h5 && h5export --host --format cif run.h5 | cif2h5 -o bare.h5",
        host.write_cssr(tmp_path / "x.cssr"),
        cwd=tmp_path,
    )
    (row,) = table("reduce --of gcmc {}", tmp_path / "run.h5")
    full, bare = table("reduce {} {}", tmp_path / "full.h5", tmp_path / "bare.h5")
    crystal = Crystal.from_stream(tmp_path / "full.h5")
    cells = round(crystal.volume / host.volume)
    own = cells * len(host.elements)
    count = (full["atoms"] - own) / 3
    assert bare["atoms"] == len(host.elements) and crystal.elements[own:] == list("COO") * int(
        count
    )
    assert abs(count - cells * row["molecules_per_cell"]) < 4 * np.sqrt(count)
    assert full["closest_A"] == pytest.approx(bare["closest_A"]) and abs(full["net_charge"]) < 0.1
    apart = crystal.fractions[own:, None] - crystal.fractions
    r = np.linalg.norm((apart - np.round(apart)) @ crystal.cell, axis=2)
    assert r[:, :own].min() > 1.8
    assert np.sort(r[::3], axis=1)[:, 1:3] == pytest.approx(1.16, abs=1e-3)


def test_the_density_of_a_dilute_mixture_follows_boltzmann(tmp_path, device):
    """In a skewed cell that holds two primitive ones, neither of which is the box."""
    host = FRAMEWORKS["MIL-47"].crystal().sheared([[1, 0, 0], [1, 1, 0], [0, 0, 1]])
    shell(
        "cssr2h5 {} | tee host.h5 | gcmc --mixture Ar:0.7,Kr:0.3 --pressure 1bar --temperature 500 "
        f"--moves 2e6 --keep-density --device {device} | h5merge - -o run.h5 && "
        "h5export run.h5 -o all.cube && ljgrid --guest Kr --spacing 0.3 host.h5 -o energy.h5",
        host.write_cssr(tmp_path / "x.cssr"),
        cwd=tmp_path,
    )
    rows = table("reduce --of gcmc {}", tmp_path / "run.h5")
    with h5py.File(tmp_path / "run.h5") as run, h5py.File(tmp_path / "energy.h5") as grid:
        density, energy = run["grid/density_Kr"][:], grid["grid/energy"][:]
    assert density.mean() * host.volume == pytest.approx(rows[1]["molecules_per_cell"], rel=1e-4)
    cube = (tmp_path / "all.cube").read_text().split()[-len(density) :]
    assert np.array(cube, float).mean() * host.volume == pytest.approx(
        column(rows, "molecules_per_cell").sum(), rel=1e-4
    )
    edges, weights = [-np.inf, -1600, -1300, -1000, 0, np.inf], np.exp(-energy / 500)
    seen, right = (np.histogram(energy, edges, weights=w / w.sum())[0] for w in (density, weights))
    assert seen == pytest.approx(right, abs=0.04) and (right > 0.1).sum() >= 3


@pytest.mark.lengthy
def test_a_crowd_that_still_packs_closer_is_not_averaged(core2019, tmp_path):
    """Methane fills this host to 96% at once, and its chains agree long before the rest is in."""
    seeds = copies_of(core2019 / "DUBBEI_clean.cif", 4, tmp_path / "seeds")
    run = "pore-isotherm {} --guest CH4 --pressure 65bar --device cpu"
    rows = table(f"{run} --error 0.05", seeds)
    (longer,) = table(f"{run} --moves 3e6 --seed 1", core2019 / "DUBBEI_clean.cif")
    error = np.linalg.norm(column(rows, "loading_err")) / len(rows)
    assert_same_loading(longer, column(rows, "loading_mol_kg").mean(), error)


@pytest.mark.lengthy
def test_narrow_sites_that_fill_slowly_are_waited_for(shared, tmp_path):
    """A sixth of this loading comes long after the rest. CRAFTED gives 1.107 mol/kg."""
    shell("tar -xf {} crafted/TACPAP.cif", shared / "published/crafted.tar.xz", cwd=tmp_path)
    model = "--guest CO2 --pressure 0.5bar --cutoff 12.8 --shift --error 0.02 --device cpu"
    (row,) = table(f"pore-isotherm {{}} {model}", tmp_path / "crafted")
    assert row["status"] == "ok" and row["loading_mol_kg"] == pytest.approx(1.107, rel=0.06)


def test_cages_that_take_their_last_molecules_slowly_are_waited_for(core2019):
    """In UiO-66 each step gains 3% on the last. With this seed the chains agree while 7% short."""
    run = "pore-isotherm {} --guest CH4 --pressure 65bar --device cpu"
    (row,) = table(f"{run} --seed 11", core2019 / "RUBTAK01_SL.cif")
    (longer,) = table(f"{run} --moves 8e6", core2019 / "RUBTAK01_SL.cif")
    assert_same_loading(row, longer["loading_mol_kg"], longer["loading_err"])
