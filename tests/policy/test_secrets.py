import keyring
import pytest
from keyring.backend import KeyringBackend

from surehand import UsageError
from surehand.core.secret import Redactor
from surehand.policy.secrets import Secrets, store_secret


def test_given_secrets_win_over_the_environment_and_that_over_the_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("\n".join(f"SUREHAND_SECRET_{n}='file $x{n}'" for n in "ABC"), "utf-8-sig")
    monkeypatch.setenv("SUREHAND_SECRET_B", "from the environment")
    monkeypatch.setenv("SUREHAND_SECRET_C", "overridden")
    secrets = Secrets(Redactor(), {"c": "given"})
    assert [secrets[name].reveal() for name in "abc"] == ["file $xA", "from the environment", "given"]
    assert secrets.redactor.text("file $xA, given") == "••••, ••••"


def test_a_missing_secret_says_how_to_set_it():
    said = str(Secrets(Redactor(), {"CRM": "x"}).missing("CRN"))
    assert 'Did you mean "CRM"?' in said
    assert "SUREHAND_SECRET_CRN" in said


def test_with_no_keyring_the_environment_is_offered():
    with pytest.raises(UsageError, match="SUREHAND_SECRET_CRM"):
        store_secret("crm", "x")


def test_a_secret_from_the_keyring_is_masked_too():
    class InMemory(KeyringBackend):
        priority = 0

        def get_password(self, service, name):
            return kept.get((service, name))

        def set_password(self, service, name, text):
            kept[service, name] = text

    kept, before = {}, keyring.get_keyring()
    keyring.set_keyring(InMemory())
    try:
        store_secret("crm", "hunter2")
        secrets = Secrets(Redactor())
        assert secrets["CRM"].reveal() == "hunter2"
        assert not secrets.redactor.finds(secrets.redactor.text("it is hunter2"))
        assert secrets.redactor.finds("hunter2")
    finally:
        keyring.set_keyring(before)
