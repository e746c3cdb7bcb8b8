"""What the site's address and its data folder lead to."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError

from subjsite.addresses import checked_issuer, origin_of
from subjsite.errors import Refusal
from subjsite.home import prepare_home, stored_secret
from tests.site import MANAGE


def mode(path):
    return path.stat().st_mode & 0o7777


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://Lab.Example.org:443/", "https://lab.example.org"),
        ("https://lab.example.org:80", "https://lab.example.org:80"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_address_is_written_as_browsers_write_it(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    "url", ["lab:8000", "ftp://lab", "https://lab/site", "https://lab:x", "http://[", "http://a@b"]
)
def test_an_address_that_cannot_work_is_refused(url):
    with pytest.raises(Refusal, match="cannot be the site's address"):
        origin_of(url)


def test_an_openid_provider_needs_tls():
    assert checked_issuer("https://id.example.org/lab/.well-known/openid-configuration") == "https://id.example.org/lab"
    with pytest.raises(Refusal, match="https://"):
        checked_issuer("http://id.example.org")


@pytest.mark.long
def test_djangos_deployment_checks_pass_behind_https_with_none_silenced(tmp_path):
    variables = {"SUBJSITE_HOME": str(tmp_path), "SUBJSITE_URL": "https://lab.example.org"}
    environment = os.environ | variables | {"DJANGO_SETTINGS_MODULE": "subjsite.settings"}
    checked = subprocess.run([*MANAGE, "check", "--deploy"], env=environment, capture_output=True, text=True)
    assert checked.stdout + checked.stderr == "System check identified no issues (0 silenced).\n"


def test_a_data_folder_that_others_could_read_is_closed(tmp_path):
    (tmp_path / "files/models").mkdir(parents=True)
    for name in ("secret-key", "subjsite.sqlite3", "subjsite.sqlite3-wal", "broker.sqlite3", "files/models/a.json"):
        (tmp_path / name).write_text("kept")
    for path in (everything := [tmp_path, *tmp_path.rglob("*")]):
        path.chmod(0o777 if path.is_dir() else 0o666)
    assert stored_secret(prepare_home(str(tmp_path), databases=["subjsite.sqlite3"])) == "kept"
    assert {(path.is_dir(), mode(path)) for path in everything} == {(True, 0o700), (False, 0o600)}


def test_a_folder_such_as_tmp_stays_open_while_the_database_and_its_wal_are_closed(tmp_path):
    tmp_path.chmod(0o1777)
    prepare_home(str(tmp_path), databases=["subjsite.sqlite3"])
    with closing(sqlite3.connect(tmp_path / "subjsite.sqlite3")) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (x)")
        assert [mode(file) for file in tmp_path.iterdir()] == [0o600] * 4  # with the secret and the shared memory
    assert mode(tmp_path) == 0o1777


def test_stored_files_are_their_owners_alone(settings):
    file = settings.MEDIA_ROOT / default_storage.save("private/a.txt", ContentFile(b"a"))
    assert (mode(file), mode(file.parent), mode(settings.MEDIA_ROOT)) == (0o600, 0o700, 0o700)


def test_a_file_cannot_be_the_data_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="SUBJSITE_HOME"):
        prepare_home(str(tmp_path / "file"), databases=[])


def test_a_worker_needs_the_sites_data_folder_and_a_check_needs_a_worker(command, settings, tmp_path):
    settings.HOME = tmp_path
    with pytest.raises(CommandError, match="web server's data folder"):
        command("worker")
    (tmp_path / "started").touch()
    with pytest.raises(CommandError, match="No worker on this machine is serving: long"):
        command("worker", "--queue", "long", "--check")
