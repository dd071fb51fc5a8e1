"""A screen that is killed before each change to its folder in turn, against one left in peace."""

import itertools
import shutil
import signal

import pytest
from support import TESTDATA, shell
from test_screen import contents

SCREEN = "pore-screen mofs --cutoff 5 --shift --error 0.2 --device cpu --batch 1 --jobs 1 --out run"
FIRST = f"{SCREEN} --guest CH4 --pressure 1kPa"

# Each process counts its changes in one file. Scratch files are hidden, or outside the folder.
KILLER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void count(int folder, const char *old, const char *new) {
    if (*new == '/' || *basename(new) == '.' || faccessat(folder, old, F_OK, 0) != 0)
        return;
    const int tally = open(getenv("TALLY"), O_WRONLY | O_APPEND);
    if (write(tally, "x", 1) == 1 && lseek(tally, 0, SEEK_CUR) == atoi(getenv("KILL_AT")))
        kill(0, SIGKILL);
    close(tally);
}
#define REAL(name) ((int (*)())dlsym(RTLD_NEXT, #name))
int remove(const char *a) { count(AT_FDCWD, a, a); return REAL(remove)(a); }
int unlinkat(int in, const char *a, int how) { count(in, a, a); return REAL(unlinkat)(in, a, how); }
int rename(const char *a, const char *b) { count(AT_FDCWD, a, b); return REAL(rename)(a, b); }
int renameat2(int in, const char *a, int to, const char *b, unsigned how) {
    count(in, a, b);
    return REAL(renameat2)(in, a, to, b, how);
}
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mofs").mkdir()
    for name in ("origin_choice", "thirds"):  # the first gets a warning, and so a log
        shutil.copy(TESTDATA / f"dialects/{name}.cif", tmp_path / "mofs")
    (tmp_path / "killer.c").write_text(KILLER)
    shell("cc -std=gnu11 -shared -fPIC killer.c -o killer.so -ldl")
    return tmp_path


def kills(command):
    """Runs it on a copy of start/, and kills it one change later each time, until it finishes."""
    for change in itertools.count(1):
        shell("rm -r run; cp -a start run")
        killer = f"TALLY=$PWD/tally KILL_AT={change} LD_PRELOAD=$PWD/killer.so"
        done = shell(f": >tally; {killer} {command}", check=False, start_new_session=True)
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        if done.returncode == 0:
            break
        yield change
    assert change > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "command"),
    [
        pytest.param("mkdir run", FIRST, id="begun"),
        pytest.param(FIRST, f"{FIRST},2kPa", id="extended"),
        pytest.param(f"{FIRST} --insert", FIRST, id="a stage dropped"),
        pytest.param(f"{FIRST}; rm mofs/thirds.cif", FIRST, id="a crystal removed"),
    ],
)
def test_a_kill_at_any_moment_leaves_no_trace(here, before, command):
    shell(f"{before} && cp -a run start && {command}")
    calm, traces = contents(here / "run"), {}
    assert (here / "run/warnings.log").exists()
    for change in kills(command):
        shell(command)
        if differing := contents(here / "run").items() ^ calm.items():
            traces[change] = sorted({str(path) for path, _ in differing})
    assert not traces


@pytest.mark.slow
def test_the_old_command_still_works_after_a_new_one_is_killed(here):
    shell(f"{FIRST} && cp -a run start")
    calm = contents(here / "run")
    for change in kills(f"{FIRST},2kPa"):
        shell(FIRST)
        found = contents(here / "run")
        assert found.keys() == calm.keys(), change
        assert all(found[path] == calm[path] for path in calm if path.match("*results.tsv")), change
