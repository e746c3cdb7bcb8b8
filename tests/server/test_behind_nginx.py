"""The site behind a real nginx, with the configuration of docs/server.md and a self-signed certificate."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import requests
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.browser.conftest import browser  # noqa: F401
from tests.site import Api, free_port, running_site, wait_until

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = [pytest.mark.long, pytest.mark.skipif(not NGINX, reason="nginx is not installed.")]


def configuration(folder, port, site_port):
    [server] = re.findall(r"```nginx\n(.*?)```", (Path(__file__).parents[2] / "docs/server.md").read_text(), re.S)
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{site_port}")
    spools = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    http = f"{spools} access_log access.log; {server.replace('/etc/ssl/subjsite', str(folder))}"
    return f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {http} }}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    subject = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    request = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem {subject}"
    subprocess.run([*request.split(), "-out", "fullchain.pem"], cwd=folder, check=True, capture_output=True)
    port = free_port()
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as provider:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "*")
        patch.setenv("SUBJSITE_OIDC_ISSUER", f"http://127.0.0.1:{provider.server_port}")
        patch.setenv("SUBJSITE_OIDC_CLIENT_ID", "lab")
        patch.setenv("SUBJSITE_OIDC_CLIENT_SECRET", "secret")
        patch.setenv("SUBJSITE_OIDC_NAME", "Campus")
        with running_site(folder / "home", "--url", f"https://127.0.0.1:{port}", "--workers", "1") as site:
            (folder / "nginx.conf").write_text(configuration(folder, port, site.port))
            with subprocess.Popen([NGINX, "-p", folder, "-e", "stderr", "-c", "nginx.conf"]) as nginx:
                try:
                    wait_until((folder / "nginx.pid").exists)
                    site.folder, site.public = folder, f"https://127.0.0.1:{port}"
                    site.api = Api(
                        site.public, site.command("add_member", "lab", "ana", "--role", "manager", "--token")["token"]
                    )
                    site.api.verify = str(folder / "fullchain.pem")
                    yield site
                finally:
                    nginx.terminate()


def test_plain_http_answers_only_the_health_check(site):
    assert requests.get(f"{site.url}/healthz", allow_redirects=False).json() == {"status": "ok"}
    assert requests.get(f"{site.url}/account/", allow_redirects=False).headers["Location"] == f"{site.public}/account/"


def test_cookies_are_secure_and_links_stay_out_of_the_log(site):
    visitor = requests.Session()
    answer = visitor.get(site.owner_link, verify=site.api.verify)
    assert "Projects" in answer.text and "max-age=15552000" in answer.headers["Strict-Transport-Security"]
    assert {cookie.name: cookie.secure for cookie in visitor.cookies} == {
        "subjsite_session": True,
        "subjsite_csrf": True,
    }
    log = site.folder / "access.log"
    wait_until(lambda: "GET / " in log.read_text())
    assert "/sign-in/" not in log.read_text()


def test_an_upload_and_an_export_pass_whole(site):
    texts = [f"Report {n}. " + "Critics denounced the plan. " * 1500 for n in range(100)]  # 4 MB; nginx's default is 1
    corpus = site.api.load("lab", [{"text": text} for text in texts])
    export = site.api.get(f"corpora/{corpus}/export.jsonl", stream=True)
    assert export.headers["Transfer-Encoding"] == "chunked"
    assert sorted(json.loads(line)["text"] for line in export.iter_lines(2**16)) == sorted(texts)


def test_an_invited_person_joins_and_signs_in_through_the_provider(site, browser):  # noqa: F811
    link = site.api.json("POST", "projects/lab/invitations/", json={"role": "annotator"})["link"]
    assert link.startswith(f"{site.public}/join/")
    page = browser.new_page(ignore_https_errors=True)
    page.goto(link)
    for button, greeting in [("Join with Campus", "You have the annotator role"), ("Sign in with Campus", "Projects")]:
        page.get_by_role("button", name=button).click()
        page.get_by_placeholder("sub").fill("bo@example.org")
        page.get_by_role("button", name="Authorize").click()
        expect(page.locator("main#main")).to_contain_text(greeting)
        page.get_by_role("link", name="bo", exact=True).click()
        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url("**/account/login/**")


def test_a_client_cannot_choose_the_address_that_is_limited(site):
    def status(number):
        claimed = {"X-Forwarded-For": f"192.0.2.{number}"}
        return requests.get(f"{site.public}/join/wrong/", headers=claimed, verify=site.api.verify).status_code

    assert [status(number) for number in range(21)] == [404] * 20 + [429]
    other = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}  # as the proxy would send for another client
    assert requests.get(f"{site.url}/join/wrong/", headers=other).status_code == 404
    shutil.rmtree(site.folder / "home/rate-limits")
    assert status(0) == 404
