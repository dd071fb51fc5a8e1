"""Molecules in motion, alone and at a loading, against mechanics, direct sums and the dilute limit."""

import h5py
import numpy as np
import oracle
import pytest
from scipy.spatial.transform import Rotation
from support import IRMOF1, TESTDATA, Crystal, column, read_rows, refusal, shell, table
from test_pockets import cages_in_a_row


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    """Polar sheets, between which guests move along x and y alone."""
    places = [[0, 0, 0], [0.5, 0, 0], [0.5, 0.5, 0], [0, 0.5, 0]]
    host = Crystal(np.diag([4.4, 5, 9]), ["C"] * 4, places, [0.4, -0.4] * 2)
    path = tmp_path_factory.mktemp("sheets") / "sheets.cssr"
    shell("cssr2h5 {} -o {}", host.write_cssr(path), path.with_suffix(".h5"))
    return path.with_suffix(".h5")


def stored(path, *names):
    with h5py.File(path) as file:
        return [file[name][...] for name in names]


def agree(a, b, name="diffusivity"):
    return abs(a[name] - b[name]) < 4 * np.hypot(a[f"{name}_err"], b[f"{name}_err"])


def own_sites(stream):
    """Of CO2, as the stream's force field has them."""
    with h5py.File(stream) as file:
        text = np.asarray(file["particles"].attrs["forcefield"]).item()
    text = text.decode() if isinstance(text, bytes) else text
    rows = np.array(
        [line.split()[2:8] for line in text.splitlines() if line.startswith("site ")], float
    )
    return [(*row[:3], row[3:]) for row in rows]


def test_forces_and_torques_are_the_slopes_of_direct_sums(tmp_path, sheets, device):
    dt, before, after = 1e-6, tmp_path / "before.h5", tmp_path / "after.h5"
    shell("birth --guest CO2 -n 6 {} -o {}", sheets, before)
    shell(f"advance --steps 1 --dt {dt} --device {device} {{}} -o {{}}", before, after)
    centres, turns, forces, spins = stored(
        after,
        *(f"particles/{name}" for name in ("position", "orientation", "force", "angular_momentum")),
    )
    torques = (spins - stored(before, "particles/angular_momentum")[0]) / dt
    host, sites, turns, small = (
        Crystal.from_stream(sheets),
        own_sites(after),
        Rotation.from_quat(turns),
        1e-4,
    )

    def energy(step, turn):
        return oracle.energies(host, sites, centres + step, (Rotation.from_rotvec(turn) * turns))

    none = np.zeros(3)
    for found, slopes in (
        (forces, [energy(-step, none) - energy(step, none) for step in small * np.eye(3)]),
        (torques, [energy(none, -turn) - energy(none, turn) for turn in small * np.eye(3)]),
    ):
        right = np.transpose(slopes) / (2 * small)
        assert np.linalg.norm(found - right) < 0.02 * np.linalg.norm(right)


@pytest.mark.slow
def test_born_molecules_have_the_mean_energy_that_insert_finds(tmp_path, sheets):
    shell("birth --guest CO2 -n 400 {} -o {}", sheets, tmp_path / "born.h5")
    centres, turns = stored(tmp_path / "born.h5", "particles/position", "particles/orientation")
    host, sites = Crystal.from_stream(sheets), own_sites(tmp_path / "born.h5")
    energies = oracle.energies(host, sites, centres, Rotation.from_quat(turns)) * 8.314e-3
    (right,) = table("insert --guest CO2 {} | reduce", sheets)
    error = np.hypot(energies.std() / 20, right["energy_err"])
    assert abs(energies.mean() - right["energy_kJ_mol"]) < 4 * error


@pytest.mark.parametrize(
    "start",
    [
        "birth --guest H2O -n 16",
        "gcmc --mixture CO2:0.5,CH4:0.5 --pressure 1bar --error 0.05 --keep-molecules",
    ],
)
def test_the_error_in_the_energy_falls_as_the_square_of_the_step(tmp_path, sheets, device, start):
    """Over a time too short for two paths to part."""
    shell(f"{start} {{}} -o {{}}", sheets, tmp_path / "in.h5")
    run = f"advance --precision double --device {device} {{}}"
    drifts = [
        table(
            f"{run} --dt {0.0016 / n} --steps {64 * n} | reduce --of advance", tmp_path / "in.h5"
        )[0]["energy_drift"]
        for n in (1, 2, 4)
    ]
    assert np.array(drifts[:-1]) / drifts[1:] == pytest.approx(4, rel=0.15)


@pytest.mark.parametrize(
    "run",
    [
        "birth --guest H2O -n 8000 {} | advance --steps 500",
        "birth --guest N2 -n 512 --temperature 100 {} | advance --steps 200 --thermostat 298 --friction-time 0.02",
        "gcmc --guest CO2 --pressure 20bar --cutoff 7 --error 0.03 --keep-molecules {} | advance --steps 8000 --dt 0.004",
    ],
)
@pytest.mark.slow
@pytest.mark.lengthy
def test_translation_and_rotation_have_one_temperature(tmp_path, sheets, device, run):
    shell(f"{run} --device {device} -o {{}}", sheets, tmp_path / "out.h5")
    moving, turning = stored(
        tmp_path / "out.h5", "advance/temperature", "advance/rotation_temperature"
    )
    assert moving == pytest.approx(298, rel=0.1) and turning == pytest.approx(moving, rel=0.04)


@pytest.mark.gpu
@pytest.mark.parametrize(
    "gas", ["CH4 --pressure 1bar", "CH4 --pressure 200bar", "CO2 --pressure 15bar"]
)
def test_a_gpu_follows_the_cpus_paths(tmp_path, irmof1, gpu, gas):
    """Small boxes share a warp there, and large ones have several."""
    shell(f"gcmc --guest {gas} --error 0.05 --keep-copies {{}} -o {{}}", irmof1, tmp_path / "in.h5")
    run = "advance --precision double --steps 100 --device %s {} | reduce --of advance"
    (on_cpu,), (on_gpu,) = (table(run % device, tmp_path / "in.h5") for device in ("cpu", "gpu"))
    assert on_gpu["temperature"] == pytest.approx(on_cpu["temperature"], rel=1e-5)


def test_a_run_in_two_halves_equals_the_whole(tmp_path, sheets):
    shell("birth --guest H2O -n 8 {} -o {}", sheets, tmp_path / "in.h5")
    run = "advance --precision double --thermostat 298 --steps"
    shell(
        f"cd {{}}; {run} 40 in.h5 -o whole.h5; {run} 20 in.h5 | {run} 20 --every 10 -o halves.h5",
        tmp_path,
    )
    names = "particles/position", "particles/orientation", "trajectory/position"
    position, orientation, frames = stored(tmp_path / "halves.h5", *names)
    whole = stored(tmp_path / "whole.h5", *names[:2])
    assert position == pytest.approx(whole[0], abs=1e-7) and orientation == pytest.approx(
        whole[1], abs=1e-7
    )
    assert frames[-8:] == pytest.approx(position, abs=1e-4) and len(frames) == 24


@pytest.mark.slow
@pytest.mark.lengthy
def test_low_pressure_meets_the_dilute_result(irmof1, device):
    (dilute,) = table(
        "birth --guest CH4 -n 256 {} | advance --steps 2e4 --dt 0.005 | reduce", irmof1
    )
    run = f"gcmc --guest CH4 --pressure 1Pa,10kPa --keep-copies {{}} | advance --error 0.04 --device {device}"
    for row in table(f"{run} | reduce", irmof1):
        assert row["status"] == "ok" and row["diffusivity_err"] <= 0.04 * row["diffusivity"]
        assert agree(row, dilute)


@pytest.mark.slow
@pytest.mark.lengthy
def test_a_dense_fluid_diffuses_as_reduced_particles_do(tmp_path, device):
    """Those have forces and an integrator of their own, which are checked against LAMMPS."""
    (tmp_path / "lj.ff").write_text("guest LJ 40\nsite A 100 3 0 0 0 0\n")
    run = "gcmc --forcefield {} --guest LJ --box 18 --cutoff 9 --shift --temperature 150 --fugacity 2e7"
    shell(
        f"{run} --error 0.02 --keep-molecules | advance --error 0.03 --device {device} -o {{}}",
        tmp_path / "lj.ff",
        tmp_path / "out.h5",
    )
    (row,) = table("reduce --of advance,diffusion {}", tmp_path / "out.h5")
    density = row["particles"] / 16 / 6**3
    move = "advance --cutoff 3 --shift --steps"
    (reduced,) = table(
        f"birth -n 108 --lattice fcc --density {density} --temperature 1.5 | {move} 4000 --thermostat 1.5 | "
        f"{move} 4e4 --thermostat 1.5 --friction-time 30 | reduce"
    )
    unit = 3e-10 * (100 * 8.314462 / 0.040) ** 0.5
    assert row["status"] == "ok" and density == pytest.approx(0.5, abs=0.07)
    assert agree(row, {name: unit * reduced[name] for name in ("diffusivity", "diffusivity_err")})


@pytest.mark.slow
def test_axes_and_guests_have_their_own_diffusivities(sheets):
    run = "birth --guest Ar -n 64 {} | birth --guest CO2 -n 64 | advance --error 0.2 --thermostat 298 --friction-time 0.5"
    rows = table(f"{run} | reduce --of diffusion", sheets)
    assert list(column(rows, "guest")) == ["Ar", "CO2"]
    for row in rows:
        along = [row[f"diffusivity_{axis}"] for axis in "xyz"]
        assert (
            np.mean(along) == pytest.approx(row["diffusivity"]) and abs(along[2]) < 0.01 * along[1]
        )


@pytest.mark.slow
@pytest.mark.lengthy
def test_a_caged_guest_gets_a_bound_that_falls_with_time(tmp_path):
    path = cages_in_a_row(3.3, 0, np.zeros(3))[0].write_cssr(tmp_path / "cages.cssr")
    run = "cssr2h5 {} | gcmc --guest Xe --pressure 1kPa --error 0.05 --keep-molecules | advance --error 0.1"
    (short,), (long,) = (table(f"{run} --steps {steps} | reduce", path) for steps in (1e4, 1e5))
    assert short["status"] == long["status"] == "not-diffusive" and np.isnan(long["diffusivity"])
    assert 0 < long["diffusivity_below"] < short["diffusivity_below"] / 4 < 1e-10


@pytest.mark.slow
def test_a_caged_guest_stops_once_no_value_is_in_reach(tmp_path):
    path = cages_in_a_row(3.3, 0, np.zeros(3))[0].write_cssr(tmp_path / "cages.cssr")
    run = "cssr2h5 {} | gcmc --guest Xe --pressure 1kPa --error 0.05 --keep-molecules | advance --error 0.1"
    shell(f"{run} -o {{}}", path, tmp_path / "out.h5")
    (row,), (ran,) = (
        table(f"reduce --of {of} {{}}", tmp_path / "out.h5") for of in ("diffusion", "advance")
    )
    assert row["status"] == "not-diffusive" and ran["steps"] < 2e5
    # Even at the bound, it would travel less than the 50 Å² that a value needs.
    assert 0 < 6 * row["diffusivity_below"] * (2e6 - ran["steps"]) * 0.005e-12 < 50e-20


def test_a_goal_that_is_not_met_says_so(irmof1):
    run = "birth --guest CH4 -n 32 {} | advance --error 0.001 --steps 5e4 | reduce --of advance,diffusion"
    (row,) = table(run, irmof1)
    assert row["status"] == "unconverged" and row["steps"] <= 5e4


@pytest.mark.slow
def test_cations_move_but_stay_in_their_sites(tmp_path, device):
    run = "cif2h5 {} | cations --ion Na --si-al 11 | gcmc --forcefield trappe-zeo --cutoff 7 --guest CO2"
    shell(
        f"{run} --pressure 10kPa --error 0.05 --keep-molecules | advance --steps 640 --device {device} -o {{}}",
        TESTDATA / "CHA.cif",
        tmp_path / "out.h5",
    )
    (row,) = table("reduce --of advance {}", tmp_path / "out.h5")
    with h5py.File(tmp_path / "out.h5") as file:
        (species,) = (copies["molecules/species"][...] for copies in file["copies"].values())
    assert row["particles"] == len(species) > (species == b"CO2").sum() > 0
    assert abs(row["energy_drift"]) < 1e-4 and row["temperature"] == pytest.approx(298, rel=0.12)
    assert list(column(table("reduce {}", tmp_path / "out.h5"), "guest")) == ["CO2"]


@pytest.mark.slow
def test_permeabilities_and_their_ratio(tmp_path):
    options = "--guest H2,CH4 --pressure 1bar --error 0.2 --device cpu"
    hydrogen, methane = rows = table(f"pore-permeate {{}} {options}", IRMOF1)
    (host,) = table("cssr2h5 {} | reduce", IRMOF1)
    for row in rows:
        flux = row["loading_mol_kg"] * host["density_kg_m3"] * row["diffusivity"] / 1e5
        assert row["permeability_barrer"] == pytest.approx(flux / 3.348e-16, rel=0.005)
        assert (
            row["permeability_err"] / row["permeability_barrer"]
            >= row["diffusivity_err"] / row["diffusivity"]
        )
    (ratio,) = table(f"pore-permeate {{}} {options} --selectivity H2/CH4", IRMOF1)
    assert ratio["selectivity"] == pytest.approx(
        hydrogen["permeability_barrer"] / methane["permeability_barrer"]
    )
    shell(f"pore-screen {{}} {options} --permeate --out {{}}", IRMOF1, tmp_path / "run")
    assert read_rows((tmp_path / "run/results.tsv").read_text()) == rows
    assert read_rows((tmp_path / "run/selectivity.tsv").read_text()) == [ratio]
    assert "H2/Xe" in refusal(f"pore-permeate {{}} {options} --selectivity H2/Xe", IRMOF1, status=2)


def test_copies_follow_their_material_and_go_with_their_point(tmp_path, irmof1, sheets):
    run = "gcmc --guest CH4 --pressure 1bar --error 0.05 --device cpu"
    shell(f"h5merge {{}} {{}} | {run} --keep-copies -o {{}}", irmof1, sheets, tmp_path / "both.h5")
    move = "advance --steps 3200 --threads"
    picked = shell(
        f"h5pick --where material=sheets {{}} | {move} 1 | reduce --of advance,diffusion",
        tmp_path / "both.h5",
    )
    later = shell(
        f"{move} 2 {{}} | h5pick --where material=sheets | reduce --of advance,diffusion",
        tmp_path / "both.h5",
    )
    assert picked.stdout == later.stdout and "sheets" in later.stdout
    assert "advance" in refusal(
        f"{move} 2 {{}} | {run} | reduce --of diffusion", tmp_path / "both.h5"
    )


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("birth --guest butane -n 8 {}", "butane is flexible"),
        (
            "gcmc --guest butane --pressure 1 --error 0.05 --keep-molecules {} | advance --steps 9",
            "butane is flexible",
        ),
        (
            "gcmc --guest H2 --pressure 1 --feynman-hibbs --keep-molecules {} | advance --steps 9",
            "classical",
        ),
        ("gcmc --guest H2 --pressure 1 {} | advance --steps 9", "--keep-copies"),
        (
            "gcmc --guest H2 --pressure 1 --keep-molecules {} | advance --steps 9 --cutoff 9",
            "its model",
        ),
        (
            "gcmc --guest H2 --pressure 1 --keep-molecules {} | advance --steps 9 --thermostat 77",
            "298 K",
        ),
        ("birth --guest CO2 -n 8 {} | ljforce", "several sites"),
        ("birth --guest H2O -n 8 {} | advance --steps 99 --dt 0.1", "lower --dt"),
        (
            "birth --guest Ar -n 8 {} | advance --steps 9 | reduce --of permeability",
            "--keep-copies",
        ),
    ],
)
def test_what_cannot_move_is_refused(sheets, run, cause):
    assert cause in refusal(run, sheets)


@pytest.fixture(scope="module")
def two_gases(tmp_path_factory, irmof1):
    path = tmp_path_factory.mktemp("two") / "gases.h5"
    shell("gcmc --guest H2,CH4 --fugacity 0.1bar --error 0.05 --keep-copies {} -o {}", irmof1, path)
    return path


def test_joins_give_each_row_its_own_numbers(tmp_path, two_gases):
    shell("advance --error 0.2 {} -o {}", two_gases, tmp_path / "out.h5")
    first, second = table("reduce --of gcmc,advance {}", tmp_path / "out.h5")
    own = table("reduce --of permeability {}", tmp_path / "out.h5")
    assert first["diffusivity"] == own[0]["diffusivity"] and second["status"] == "not-run"
    (ratio,) = table("reduce --selectivity hydrogen/methane {}", tmp_path / "out.h5")
    assert ratio["selectivity"] == pytest.approx(
        own[0]["permeability_barrer"] / own[1]["permeability_barrer"]
    )


@pytest.mark.parametrize("steps", [1000, 3000, 3500, 5000])
@pytest.mark.slow
def test_a_fast_guest_gets_no_bound_from_a_short_run(two_gases, steps):
    """Hydrogen's diffusivity here is 2.3e-7 m²/s."""
    hydrogen = table(f"advance --steps {steps} {{}} | reduce", two_gases)[0]
    assert not hydrogen["diffusivity_below"] < 2.2e-7


def test_a_screen_of_membranes_needs_a_pressure(tmp_path):
    run = "pore-screen {} --permeate --guest H2 --out {}"
    assert "--pressure" in refusal(run, IRMOF1, tmp_path / "run", status=2)


def test_a_host_that_takes_no_guest_keeps_its_row(tmp_path):
    path = cages_in_a_row(1.9, 0, np.zeros(3))[0].write_cssr(tmp_path / "shut.cssr")
    (row,) = table("pore-diffuse {} --guest Xe --steps 32 --of diffusion", path)
    assert row["status"] == "no-particles"


def test_copies_of_a_flexible_guest_are_refused_before_any_sampling(sheets):
    run = "gcmc --guest CH4,butane --pressure 1 --keep-copies {}"
    assert "butane is flexible" in refusal(run, sheets, status=2)


def test_a_force_field_may_come_from_a_pipe():
    run = "pore-permeate {} --guest H2 --pressure 1 --steps 99 --forcefield=<(echo cutoff 7)"
    assert table(run, TESTDATA / "CHA.cif")[0]["guest"] == "H2"
