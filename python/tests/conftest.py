import pytest


def pytest_generate_tests(metafunc):
    """A test that takes `device` also runs on the GPU, if the package was built for one."""
    if "device" in metafunc.fixturenames:
        import trackgen

        metafunc.parametrize("device", ["cpu", "cuda"] if "Cuda" in trackgen.build_info().back_ends else ["cpu"])


@pytest.fixture
def gpu():
    import trackgen

    if "Cuda" not in trackgen.build_info().back_ends:
        pytest.skip("the package was built without CUDA")
    return "cuda"
