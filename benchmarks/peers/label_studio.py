"""The steps through Label Studio's REST API. Do not open it in a browser: /heidi-tips makes its server call out."""

import json
import secrets

from benchmarks.peers.corpus import ATTRS, LABELS, Data
from benchmarks.peers.server import PAGE, ROOT, Exported, Peer

LS_SETTINGS = """
# Stock settings, except: Label Studio pings localhost:6379 on import, which may be someone else's Redis.
from core.settings.base import *
for _q in RQ_QUEUES.values():
    _q.clear()
    _q.update(UNIX_SOCKET_PATH=BASE_DATA_DIR + '/no-redis.sock', DB=0, DEFAULT_TIMEOUT=180)
from label_studio.core.settings.label_studio import *
"""


class LabelStudio(Peer):
    name, venv = "labelstudio", ROOT / "ls"

    def start(self) -> None:
        (self.dir / "bench_settings.py").write_text(LS_SETTINGS)
        self.env.update(
            COLLECT_ANALYTICS="false",
            SENTRY_DSN="",
            FRONTEND_SENTRY_DSN="",
            LATEST_VERSION_CHECK="false",
            FEATURE_FLAGS_OFFLINE="true",
            LABEL_STUDIO_BASE_DATA_DIR=str(self.dir),
            LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN="true",
            PYTHONPATH=str(self.dir),
            DJANGO_SETTINGS_MODULE="bench_settings",
        )
        self.spawn(
            self.venv / "bin/label-studio",
            "start",
            "--no-browser",
            "--internal-host",
            "127.0.0.1",
            "--port",
            self.port,
            "--username",
            "lead@example.com",
            "--password",
            self.password,
            "--user-token",
            self.password,
            "--enable-legacy-api-token",
        )
        self.wait("/user/login/")

    def login(self) -> None:
        self.http.cookies.clear()
        self.http.headers["Authorization"] = "Token " + self.password

    def create_project(self) -> None:
        xml = '<View><Labels name="label" toName="text">' + "".join(f'<Label value="{x}"/>' for x in LABELS)
        xml += '</Labels><Text name="text" value="$text"/>'
        for a, values in ATTRS.items():
            xml += f'<Choices name="{a}" toName="text" perRegion="true" showInline="true">'
            xml += "".join(f'<Choice value="{v}"/>' for v in values) + "</Choices>"
        self.pid = self.call("POST", "/api/projects", json={"title": "bench", "label_config": xml + "</View>"}).json()[
            "id"
        ]

    def result(self, key: str, text: str, s: Data) -> list[Data]:
        at = {"start": s["start"], "end": s["end"], "text": text[s["start"] : s["end"]]}
        out = [
            {
                "id": key,
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": {**at, "labels": [s["label"]]},
            }
        ]
        if self.attrs:
            out += [
                {"id": key, "from_name": a, "to_name": "text", "type": "choices", "value": {**at, "choices": [v]}}
                for a, v in s["attrs"].items()
            ]
        return out

    def prepare(self, docs: list[Data]) -> bytes:
        return json.dumps(
            [
                {
                    "data": {"text": d["text"]},
                    "annotations": [
                        {"result": [r for i, s in enumerate(d["spans"]) for r in self.result(f"s{i}", d["text"], s)]}
                    ],
                }
                for d in docs
            ]
        ).encode()

    def do_import(self, body: bytes) -> None:
        self.call("POST", f"/api/projects/{self.pid}/import", data=body, headers={"Content-Type": "application/json"})

    def page(self, number: int, term: str | None = None) -> tuple[int, list[int]]:
        params = {"project": self.pid, "page": number, "page_size": PAGE}
        if term:
            params["query"] = json.dumps(
                {
                    "filters": {
                        "conjunction": "and",
                        "items": [
                            {
                                "filter": "filter:tasks:data.text",
                                "operator": "contains",
                                "type": "String",
                                "value": term,
                            }
                        ],
                    }
                }
            )
        j = self.call("GET", "/api/tasks", params=params).json()
        return j["total"], [t["id"] for t in j["tasks"]]

    def open(self, doc: int) -> Data:
        return self.call("GET", f"/api/tasks/{doc}", params={"project": self.pid}).json()

    def save(self, opened: Data, span: Data) -> None:
        a = opened["annotations"][0]  # there is no per-span endpoint: the whole result list is rewritten
        self.call(
            "PATCH",
            f"/api/annotations/{a['id']}/",
            json={"result": a["result"] + self.result(secrets.token_hex(4), opened["data"]["text"], span)},
        )

    def export(self) -> None:
        self.download(f"/api/projects/{self.pid}/export", exportType="JSON")

    def exported(self) -> Exported:
        for t in json.loads((self.dir / "bench-export").read_bytes()):
            yield (
                t["data"]["text"],
                [
                    (r["value"]["start"], r["value"]["end"], r["value"]["labels"][0])
                    for a in t["annotations"]
                    for r in a["result"]
                    if r["type"] == "labels"
                ],
            )
