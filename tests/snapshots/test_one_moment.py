"""Saves go through while a snapshot is being read, and none of them gets into it."""

import subprocess

from tests.site import MANAGE
from tests.snapshots.conftest import Download

PAUSING = """
from django.core.management import call_command
from corpora.snapshots import freezing

def pausing(*arguments, chunks=freezing.jsonl_chunks):
    for chunk in chunks(*arguments):
        yield chunk
        print("read a batch", flush=True)
        input()

freezing.jsonl_chunks = pausing
call_command("snapshot", "frozen/news", "v1")
"""


def test_a_save_between_two_batches_is_neither_held_up_nor_included(site):
    api = site.member("frozen", "freezer")
    corpus = api.load("frozen", [{"text": f"Text {n}"} for n in range(501)])
    last = api.json("GET", f"corpora/{corpus}/documents/?page_size=1&page=501")["results"][0]["id"]
    arguments = [*MANAGE, "shell", "-v0", "-c", PAUSING]
    with subprocess.Popen(arguments, env=site.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as freezing:
        assert freezing.stdout.readline() == b"read a batch\n"
        api.json("POST", f"documents/{last}/annotations/", json={"type": "agent", "start": 0, "end": 4})
        assert b"read a batch" in freezing.communicate(b"\n" * 10)[0]
    [snapshot] = api.json("GET", "snapshots/?project=frozen")["results"]
    download = Download(snapshot["id"], api.get(f"snapshots/{snapshot['id']}/download/").content)
    assert (len(download.records), download.records[-1]["annotations"], download.card["annotations"]) == (501, [], 0)
