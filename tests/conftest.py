import pytest
from support import IRMOF1, SHARED, has_gpu, shell, unpack_core2019


@pytest.fixture(scope="session")
def gpu():
    if not has_gpu():
        pytest.skip("no GPU")


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture(scope="session")
def shared():
    if SHARED is None:
        pytest.skip("POREPIPE_DATA does not name the folder of reference data")
    return SHARED


@pytest.fixture(scope="session")
def irmof1(tmp_path_factory):
    path = tmp_path_factory.mktemp("streams") / "IRMOF-1.h5"
    shell("cssr2h5 {} -o {}", IRMOF1, path)
    return path


@pytest.fixture(scope="session")
def core2019(shared, tmp_path_factory):
    return unpack_core2019(tmp_path_factory.mktemp("core2019"))
