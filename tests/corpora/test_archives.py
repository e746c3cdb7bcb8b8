"""The paths that documents get inside an exported zip."""

import pytest

from corpora.formats.archives import Paths
from corpora.formats.report import Report


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["20010620/13.40.05-15087", "été 👩‍🔬", "console"], ["20010620/13.40.05-15087", "été 👩‍🔬", "console"]),
        (["../up", "/etc/x", "C:\\x", "a//b/", "/"], ["_._/up", "etc/x", "C__x", "a/b", "_"]),
        (["Why?", "end.", "a\r\nb", "NUL", "com1.a/x"], ["Why_", "end_", "a__b", "_NUL", "_com1.a/x"]),
        ([".hidden", "__MACOSX/a", "é" * 150], ["_.hidden", "___MACOSX/a", "é" * 100]),
        (["a", "A", "a-2", "a", "é", "e\u0301"], ["a", "A-2", "a-2-2", "a-3", "é", "e\u0301-2"]),
        (["a", "a/b", "a/c", "d/e", "d"], ["a", "a_/b", "a_/c", "d/e", "d-1"]),
    ],
)
def test_paths_are_safe_and_unique_and_each_change_is_reported(names, expected):
    report = Report()
    assert list(map(Paths(report).of, names)) == expected
    changed = sum(name != path for name, path in zip(names, expected, strict=True))
    assert [f": {changed} (" in warning for warning in report.warnings()] == [True] * bool(changed)
