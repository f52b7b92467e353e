import pytest

from rankmart.common.remote import without_secrets


@pytest.mark.parametrize("quoted", ["a/b c+1", r"a\/b c+1", "a%2Fb%20c%2B1", "a%2Fb+c%2B1"])
def test_a_secret_is_struck_however_it_was_escaped(quoted):
    assert without_secrets(f"bad key {quoted}.", ["", "a/b c+1"], "***") == "bad key ***."
