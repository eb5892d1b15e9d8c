import os

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def unavailable(what):
    """Skip for want of a program, except in CI, where everything must run."""
    if os.environ.get("CI"):
        pytest.fail(f"{what}, and CI may not skip tests.")
    pytest.skip(what)
