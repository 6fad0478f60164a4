"""Table tests for checks. A row ends in PASSES, or in words that the failure's message must have."""

import pytest

PASSES = None


def table(names, rows):
    return pytest.mark.parametrize(names, list(rows.values()), ids=list(rows))


def assert_outcome(finding, expected):
    assert finding.passed == (expected is PASSES), finding.message
    if expected is not PASSES:
        assert expected in finding.message
        assert finding.look_at
