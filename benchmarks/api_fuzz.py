"""Fuzz every REST operation for longer than the test does. For PostgreSQL, run it through .ci/with-servers."""

import argparse
import os
from pathlib import Path

import pytest

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", default="100", help="fitting inputs for each operation, and as many unfitting")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    os.environ |= {"FUZZ_EXAMPLES": options.examples, "FUZZ_SEED": options.seed, "FUZZ_MODES": "positive negative"}
    raise SystemExit(pytest.main([str(Path(__file__).parent.parent / "tests/rest/test_fuzzing.py"), "-q", "-s"]))
