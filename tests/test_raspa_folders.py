"""pore-raspa, against the pipes that the folders mean and the results of their own programs."""

import json
import shutil
from math import hypot
from pathlib import Path

import h5py
import numpy as np
import pytest
from raspa_examples import (
    EXAMPLES,
    FROZEN_LOADING,
    HEXANES,
    SODIUM_LTA,
    among_ions,
    compare,
    in_a_cell,
)
from support import TESTDATA, Crystal, boltzmann_error, read_rows, refusal, shell, table

INPUT = (TESTDATA / "raspa2/simulation.input").read_text().replace("../dialects/", "")
ARGON = "#\n150.687\n4863000\n0\n#\n1\n#\n1\n#\nrigid\n#\n1\n#\n0 R_end\n"


def raspa2(folder, *changes):
    """The changes are pairs of an old text and its new one."""
    shutil.copytree(TESTDATA / "raspa2", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    shutil.copyfile(TESTDATA / "dialects/operators.cif", folder / "operators.cif")
    text = INPUT
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in text
        text = text.replace(old, new)
    (folder / "simulation.input").write_text(text)
    (folder / "Dot.def").write_text(ARGON)
    return folder


def raspa3(folder, system=(), component=(), **general):
    for path in [*(TESTDATA / "raspa3").iterdir(), TESTDATA / "dialects/operators.cif"]:
        shutil.copyfile(path, folder / path.name)
    host = {"Type": "Framework", "Name": "operators", "NumberOfUnitCells": [4, 4, 4]}
    state = {"ExternalTemperature": 300.0, "ExternalPressure": 1e5, "ChargeMethod": "None"}
    general["Systems"] = [host | state | dict(system)]
    general["Components"] = [{"Name": "Rod", "SwapProbability": 1.0} | dict(component)]
    (folder / "simulation.json").write_text(json.dumps(general))
    return folder


def pipe(folder, options=""):
    return " ".join(shell(f"pore-raspa --print {options} {{}}", folder).stdout.split()) + " "


def test_widom_moves_give_what_insert_gives(tmp_path):
    raspa2(tmp_path, "SwapProbability ", "WidomProbability")
    ours = "pore-henry operators.cif --forcefield . --guest Rod --temperature 300 --no-charges"
    assert table("pore-raspa {} --error 0.1", tmp_path) == table(
        f"cd {{}} && {ours} --cutoff 9 --error 0.1", tmp_path
    )


def test_the_printed_pipe_is_the_run_whatever_the_folder_is_called(tmp_path):
    name = "-it's $(touch x), a:b"
    raspa2(tmp_path / name, "SwapProbability ", "WidomProbability")
    printed = shell("pore-raspa --print --error 0.1 --seed 3 -- {}", name, cwd=tmp_path).stdout
    shell("pore-raspa --error 0.1 --seed 3 -o 'a b.tsv' -- {}", name, cwd=tmp_path)
    assert shell(printed, cwd=tmp_path).stdout == (tmp_path / "a b.tsv").read_text()
    assert read_rows((tmp_path / "a b.tsv").read_text())[0]["status"] == "ok"
    assert not (tmp_path / "x").exists()


def test_fractions_and_coefficients_give_each_guest_its_fugacity(tmp_path):
    second = "MolFraction 3\nFugacityCoefficient 0.5\nComponent 1 MoleculeName Dot\n"
    second += "FugacityCoefficient 0.9\nMolFraction 1\nSwapProbability 1\n"
    raspa2(tmp_path, "1.0\n", f"1.0\n{second}")
    assert "--mixture Rod:0.625,Dot:0.375 --fugacity 6000,60000 " in pipe(tmp_path)
    raspa2(tmp_path, "1.0\n", "1.0\n" + second.replace("FugacityCoefficient", "#"))
    assert "--mixture Rod:0.75,Dot:0.25 --pressure 10000,100000 " in pipe(tmp_path)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", "'label-numbers keep' 'charges types'"),
        ("UseChargesFromCIFFile yes", "'charges crystal'"),
        ("RemoveAtomNumberCodeFromLabel yes", "'label-numbers drop'"),
        ("BlockPockets yes\nBlockPocketsFileName x", "--block-spheres Rod="),
        ("FlexibleFramework no\nGibbsSwapProbability 0.0\nComputeRDF yes", "gcmc"),
    ],
)
def test_raspa2s_settings_reach_the_model(tmp_path, line, expected):
    (raspa2(tmp_path, "ChargeMethod         None", line) / "x.block").write_text("0\n")
    assert expected in pipe(tmp_path)


def test_raspa3s_settings_reach_the_model(tmp_path):
    spheres = {"BlockingPockets": [[0, 0.5, 0, 2.5]], "FugacityCoefficient": 1.0}
    printed = pipe(raspa3(tmp_path, {"CutOffVDW": 10.5}, spheres))
    for words in ("--cutoff 10.5 ", "'block-sphere Rod 0 0.5 0 2.5'", "--fugacity 100000 "):
        assert words in printed


def test_graspas_spheres_may_be_in_angstroms(tmp_path):
    graspa = ["External", "", "3 3 3", "0 3 3 3\nOverlapCriteria 1e5"]
    raspa2(tmp_path, *graspa, "1.0\n", "1.0\nBlockPockets yes\nBlockPocketsFilename x\n")
    (tmp_path / "x.block").write_text("1\n2 4.5 1 3\n")
    assert "skew cell" in refusal("pore-raspa {}", tmp_path)
    host = tmp_path / "operators.cif"
    host.write_text(host.read_text().replace("beta 120", "beta 90"))
    assert "'block-sphere Rod 0.25 0.5 0.1 3'" in pipe(tmp_path)


def test_each_file_is_the_folders_or_else_raspas_own(tmp_path):
    run = raspa2(tmp_path / "run", "local", "Own", "SwapProbability ", "WidomProbability")
    command = f"RASPA_DIR={tmp_path} pore-raspa --error 0.1 {{}}"
    whole = table(command, run)
    homes = {"force_field_mixing_rules.def": "forcefield/Own", "Rod.def": "molecules/TraPPE"}
    for name, home in (homes | {"operators.cif": "structures/cif"}).items():
        (tmp_path / "share/raspa" / home).mkdir(parents=True)
        (run / name).rename(tmp_path / "share/raspa" / home / name)
    (tmp_path / "share/raspa/forcefield/Own/pseudo_atoms.def").write_text("not read")
    assert table(command, run) == whole
    assert "set RASPA_DIR" in refusal("RASPA_DIR= pore-raspa {}", run)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("MonteCarlo", "MolecularDynamics", ":1: SimulationType MolecularDynamics"),
        ("local", "local\nFlexibleFramework yes", "a flexible host"),
        ("local", "local\nReaction 1 0 0 1", "reactions"),
        ("1.0\n", "1.0\nGibbsSwapProbability 0.1\n", "a Gibbs ensemble"),
        ("1.0\n", "1.0\nInvertBlockPockets yes\n", "InvertBlockPockets"),
        ("1.0\n", "1.0\nIdealGasRosenbluthWeight 0.5\n", "IdealGasRosenbluthWeight is not 1"),
        ("1.0\n", "1.0\nComponent 1 MoleculeName Dot\nWidomProbability 1\n", "among other guests"),
        ("SwapProbability         1.0", "CreateNumberOfMolecules 5", "a fixed number of Rod"),
        ("SwapProbability         1.0", "", "neither loadings nor Henry"),
        ("ExternalTemperature", "ExternalTemprature", "--ignore ExternalTemprature"),
        ("1.0\n", "1.0\nBinaryEOSInteractionParameter 0.1\n", "cannot be translated"),
        ("ExternalTemperature", "ExternalTemperature=", "did you mean ExternalTemperature?"),
        (
            "1.0\n",
            "1.0\nCompnent 1 MoleculeName Dot\nIdealGasRosenbluthWeight 0.5\n",
            "mean Component?",
        ),
        ("1e4 1e5", "1 bar", "'bar', which is not a number"),
        ("1e4 1e5", "1,5", "'1,5', which is not a number"),
        ("None", "WolfsMethod", "'WolfsMethod' cannot be modelled"),
        ("None", "Ewald\nChargeFromChargeEquilibration yes", "ChargeEquilibration"),
        ("UnitCells", "FrameworkName operators\nUnitCells", "2 frameworks"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(tmp_path, old, new, cause):
    assert cause in refusal("pore-raspa {}", raspa2(tmp_path, old, new))


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        ({"FrameworkType": "Flexible"}, "a flexible host"),
        ({"ExternalTemprature": 77.0}, "did you mean ExternalTemperature?"),
        ({"Type": "Box"}, "a box with no framework"),
        ({"Reactions": [{"Reactants": [1]}]}, "reactions"),
        ({"ChemicalPotential": -3000.0}, "ChemicalPotential cannot be translated"),
    ],
)
def test_so_is_what_raspa3_asks(tmp_path, system, cause):
    assert cause in refusal("pore-raspa {}", raspa3(tmp_path, system))


def test_raspa2s_word_for_blocking_is_not_dropped_from_raspa3s_input(tmp_path):
    folder = raspa3(tmp_path, component={"BlockPockets": True})
    assert "BlockPockets cannot be translated" in refusal("pore-raspa --print {}", folder)


def test_a_keyword_is_left_out_when_asked(tmp_path):
    plain = pipe(raspa2(tmp_path))
    raspa2(tmp_path, "local", "local\nFlexibleFramework yes")
    assert pipe(tmp_path, "--ignore flexibleframework") == plain


def test_a_word_that_raspa2_ignores_gets_a_warning(tmp_path):
    done = shell("pore-raspa --print {}", raspa2(tmp_path, "local", "local\nTailCorrections yes"))
    assert ":4: TailCorrections is no keyword of RASPA2" in done.stderr
    assert "--tail" not in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("1e4 1e5", "1e4\n1e5", "these numbers are ignored"),
        ("ExternalTemperature", "#", "no ExternalTemperature, so it is 298 K"),
        ("local", "local\nExternalTemperature 77", "ExternalTemperature replaces that of line 4"),
        ("local", "local\nFugacityCoefficient 0.5", "comes before any Component"),
        ("1.0\n", "1.0\nBlockPocketsFileName x\n", "nothing is blocked"),
        (
            "1.0\n",
            "1.0\nComponent 1 MoleculeName Dot\nSwapProbability 1\n",
            "Dot has no MolFraction",
        ),
    ],
)
def test_so_does_a_slip_that_raspa2_passes_over(tmp_path, old, new, warning):
    assert warning not in shell("pore-raspa --print {}", raspa2(tmp_path)).stderr
    assert warning in shell("pore-raspa --print {}", raspa2(tmp_path, old, new)).stderr


def test_a_crystal_may_have_its_extension_and_a_run_a_limit(tmp_path):
    plain = pipe(raspa2(tmp_path))
    assert pipe(raspa2(tmp_path, "operators", "operators.cif")) == plain
    rows = table("pore-raspa --max-moves 1000 {}", tmp_path)
    assert [(row["status"], row["moves"] <= 1000) for row in rows] == [("unconverged", True)] * 2


def test_a_fault_in_the_pipe_is_told_once(tmp_path):
    assert "--error" in refusal("pore-raspa {} --error 7", raspa2(tmp_path), status=2)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_published_folder_is_translated(shared, name):
    assert pipe(shared / "published" / name).startswith("cif2h5 ")


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in EXAMPLES if EXAMPLES[name].is_cheap])
def test_a_published_folder_gives_its_own_programs_loadings(shared, name, device):
    for row in compare(name, f"--error 0.02 --device {device}"):
        assert row["status"] == "ok" and abs(row["errors_apart"]) < 3.5, row


@pytest.mark.slow
def test_from_the_ions_that_raspa_froze_the_loading_is_raspas(shared, tmp_path, device):
    ions = np.loadtxt(Path(__file__).parent / "reference/frozen_sodium.txt")
    row = among_ions(ions, tmp_path, f"--error 0.02 --device {device}")
    (ours, error), (theirs, their_error) = in_a_cell(row), FROZEN_LOADING
    assert row["status"] == "ok" and abs(ours - theirs) < 3.5 * hypot(error, their_error)


@pytest.mark.slow
def test_annealed_ions_give_the_loading_of_raspas_annealed_ones(shared, device):
    (row,) = compare(SODIUM_LTA, f"--error 0.02 --device {device}")
    assert row["status"] == "ok" and abs(row["errors_apart"]) < 3.5, row


@pytest.mark.slow
def test_each_hexane_alone_has_the_weight_that_raspa3_finds_in_mfi(shared):
    """Widom's method in RASPA3 3.0.29: the means of two runs of 15,000 cycles, with their errors."""
    theirs = {
        "hexane": (5069, 58),
        "2-methylpentane": (2595, 30),
        "3-methylpentane": (1307, 17),
        "22-methylbutane": (546.5, 6.7),
        "23-methylbutane": (592, 15),
    }
    folder = shared / "published" / HEXANES
    run = f"insert --forcefield {{}} --guest {','.join(theirs)} --temperature 433 --error 0.01"
    rows = table(f"cif2h5 {{}} | {run} | reduce", folder / "MFI_SI.cif", folder)
    assert len(rows) == len(theirs)
    for row in rows:
        weight, their_error = theirs[row["guest"]]
        error = boltzmann_error(row)
        assert abs(row["boltzmann"] - weight) < 3.5 * hypot(error, their_error), row


def test_created_ions_are_annealed_with_a_warning(shared):
    done = shell("pore-raspa --print {}", shared / "published" / SODIUM_LTA)
    assert "--ion Na --count 96" in done.stdout and "placed by annealing" in done.stderr


def test_the_moving_part_of_a_host_keeps_its_places_unless_it_overlaps(shared, tmp_path):
    given = shared / "published/graspa-examples/CO2_NaX_Zeolite"
    done = shell("pore-raspa --print {}", given)
    assert "--ion Na --count 55" in done.stdout and "A from O; the ions" in done.stderr
    for path in given.iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    annealing = done.stdout.split("|")[:2]
    shell(f"{'|'.join(annealing)} | h5export -o {{}}", tmp_path / "NaX_Al55.cif")
    done = shell("pore-raspa --print {}", tmp_path)
    assert "--ion Na --keep-places" in done.stdout and "annealing" not in done.stderr
    assert table("pore-raspa --max-moves 1e4 {}", tmp_path)[0]["molecules_per_cell"] > 0


@pytest.mark.parametrize(("host", "guests"), [("auto", 12.0), ("auto", 9.0), (9.0, "auto")])
def test_one_automatic_cutoff_leaves_the_other_as_given(tmp_path, host, guests):
    path = raspa3(tmp_path, system={"NumberOfUnitCells": [5, 5, 5]}) / "force_field.json"
    given = {key: value for key, value in json.loads(path.read_text()).items() if "Cut" not in key}
    path.write_text(json.dumps(given | {"CutOffFrameworkVDW": host, "CutOffMoleculeVDW": guests}))
    shell("cif2h5 operators.cif -o host.h5", cwd=tmp_path)
    half = 5 * Crystal.from_stream(tmp_path / "host.h5").widths.min() / 2
    run = shell("pore-raspa --print {}", tmp_path).stdout.replace("gcmc", "gcmc --moves 99")
    shell(run.replace("reduce", f"cat >{tmp_path}/run.h5"))
    with h5py.File(tmp_path / "run.h5") as file:
        (point,) = file["gcmc"].values()
        lines = dict(
            line.split()[:2] for line in point.attrs["forcefield"].decode().splitlines() if line
        )
    for name, cutoff in ("cutoff", host), ("guest-cutoff", guests):
        assert float(lines[name]) == pytest.approx(half if cutoff == "auto" else cutoff)
