import re
from pathlib import Path

import pytest

from igate.errors import InputError
from igate.settings import Settings, load_settings, variable


def test_the_manual_lists_every_setting_and_no_other():
    manual = (Path(__file__).parents[2] / "docs/server.md").read_text()
    listed = re.findall(r"^\| `(IGATE_\w+)`", manual, re.MULTILINE)
    assert sorted(listed) == sorted(map(variable, Settings.model_fields))


def test_settings_are_read_as_people_type_them(monkeypatch):
    monkeypatch.setenv("IGATE_OIDC_ALLOWED_DOMAINS", "Example.com, @example.org")
    monkeypatch.setenv("IGATE_PUBLIC_URL", "https://iGATE.example.com/")
    monkeypatch.setenv("IGATE_DATA_DIR", "~/plant")
    monkeypatch.setenv("IGATE_SCHEDULER", "")
    settings = load_settings()
    assert settings.oidc_allowed_domains == ("example.com", "example.org")
    assert settings.public_url == "https://igate.example.com"
    assert (settings.data_dir, settings.scheduler) == (Path.home() / "plant", None)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("IGATE_WORKERS", "many", "IGATE_WORKERS: Input should be a valid integer"),
        ("IGATE_PUBLIC_URL", "igate.example.com", "IGATE_PUBLIC_URL: give an address"),
        ("IGATE_PUBLIC_URL", "https://example.com/tools", "with no path"),
        ("IGATE_TLS_CA_FILE", "missing.pem", "IGATE_TLS_CA_FILE: Path does not point to a file"),
        ("IGATE_OIDC_CLIENT_SECRET", "hunter2", "IGATE_OIDC_ISSUER and IGATE_OIDC_CLIENT_ID must be set"),
    ],
)
def test_a_bad_setting_is_named_but_not_repeated(name, value, message, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=message) as refusal:
        load_settings()
    assert name == "IGATE_PUBLIC_URL" or value not in str(refusal.value)
