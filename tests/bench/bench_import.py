"""Reading crystal files. Needs $POREPIPE_DATA."""

from support import IRMOF1, Crystal, copies_of, read_with_gemmi, shell, unpack_core2019
from timing import in_turns, peak_megabytes, seconds, wall_seconds


def cpu_read_core2019(folder):
    import gemmi

    paths = unpack_core2019(folder), folder / "out.h5"
    run = "cif2h5 --keep-going --threads %d {} -o {}"
    print(
        f"  two cores: {wall_seconds(run % 2, *paths):.2f} s, {peak_megabytes(run % 2, *paths):.0f} MB"
    )
    files = [str(path) for path in paths[0].iterdir()]
    ours, peer = in_turns(
        lambda: wall_seconds(run % 1, *paths, repeats=1),
        lambda: seconds(lambda: all(read_with_gemmi(path) for path in files), repeats=1),
    )
    print(f"  one core: {ours:.2f} s; gemmi {gemmi.__version__} read_small_structure: {peer:.2f} s")


def cpu_read_scaling(folder):
    shell("cssr2h5 {} | tee {} | h5export -o {}", IRMOF1, folder / "x.h5", folder / "x.cif")
    crystal, out = Crystal.from_stream(folder / "x.h5"), folder / "out.h5"
    few, many = (
        wall_seconds("cif2h5 {} -o {}", copies_of(folder / "x.cif", n, folder / str(n)), out)
        for n in (2000, 20000)
    )
    print(f"  2,000 materials {few:.2f} s; ten times as many take {many / few:.1f} times as long")
    times = []
    for repeats in ([6, 8, 5], [12, 8, 25]):
        shell(
            "cssr2h5 {} | h5export -o {}",
            crystal.repeated(repeats).write_cssr(folder / "big.cssr"),
            folder / "big.cif",
        )
        times.append(wall_seconds("cif2h5 {} -o {}", folder / "big.cif", out))
    print(
        f"  101,760 atoms {times[0]:.2f} s; ten times as many take {times[1] / times[0]:.1f} times as long"
    )
