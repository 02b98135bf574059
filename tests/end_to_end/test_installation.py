"""The main job runs outside the checkout, from a wheel and from a git URL."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import ALL_TESTS

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(not ALL_TESTS, reason="downloads build tools; .ci/run runs it")


def python(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], text=True, **options)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_main_job_from_an_installed_copy(route, tmp_path):
    if route == "wheel":
        python("-m", "pip", "wheel", "-q", "--no-deps", str(ROOT))
    source = next(tmp_path.glob("*.whl")).name if route == "wheel" else f"git+{ROOT.as_uri()}"
    python("-m", "pip", "install", "-q", "--no-deps", "--target", "site", source)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    assert str(tmp_path) in python("-c", "import exactchristoffel as ec; print(ec.__file__)", env=environment)
    job = ["gamma", "--example", "chain", "-n", "2", "--at", "3/4,1/4,3/4"]
    assert python("-m", "exactchristoffel", *job, env=environment) == "1333727026641/61471719424\n"
