import pytest

from surehand import UsageError
from surehand.core.settings import load_settings


def test_a_keyword_wins_over_the_environment_then_env_file_then_toml(tmp_path, monkeypatch):
    (tmp_path / "surehand.toml").write_text("timeout = 1\nallowed_domains = ['a.test']", "utf-8-sig")
    assert load_settings().timeout == 1
    (tmp_path / ".env").write_text("SUREHAND_TIMEOUT=2\r\nOTHER_TOOL=x\r\n", "utf-8-sig")
    assert load_settings().timeout == 2
    monkeypatch.setenv("SUREHAND_TIMEOUT", "3")
    assert (load_settings().timeout, load_settings(timeout=4).timeout) == (3, 4)
    assert load_settings().allowed_domains == ["a.test"]


def test_agentrpas_names_work(monkeypatch):
    monkeypatch.setenv("ALLOWED_DOMAINS", " a.test, b.test，c.test,")
    monkeypatch.setenv("PLAYWRIGHT_HEADLESS", "false")
    settings = load_settings()
    assert (settings.allowed_domains, settings.headless) == (["a.test", "b.test", "c.test"], False)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (b"allowed_domain = 'a.test'", 'Did you mean "allowed_domains"'),
        (b"timeout = 'soon'", 'timeout is "soon"'),
        (b'home = "C:\\Users\\me"', "single quotes"),
        ("home = '数据'".encode("gbk"), "UTF-8"),
    ],
)
def test_a_mistake_in_the_file_is_never_ignored(tmp_path, written, said):
    (tmp_path / "surehand.toml").write_bytes(written)
    with pytest.raises(UsageError, match=said):
        load_settings()
