import io
import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from corpora.text.download import encoder_folder, missing_models
from corpora.text.encoder import encode

TEXTS = ["They were furious.", "They were very angry.", "The train leaves at noon.", "", "😀", "word " * 600]


def test_a_paraphrase_is_nearer_than_another_subject_and_any_text_has_a_unit_vector():
    vectors = encode(TEXTS)
    assert vectors[0] @ vectors[1] > 0.7 > 0.3 > vectors[0] @ vectors[2]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert encode([]).shape == (0, 384)


def test_order_and_repeats_do_not_change_a_vector():
    texts = [f"full of {number}" for number in range(80)]  # more than one batch
    assert np.array_equal(encode(texts), encode([*texts[:9], *texts[::-1]])[9:][::-1])


def test_a_named_folder_is_used_and_one_without_the_model_is_refused(monkeypatch, tmp_path):
    (copy := tmp_path / "copy").symlink_to(encoder_folder())
    monkeypatch.setenv("SUBJSITE_ENCODER", str(copy))
    call_command("fetch_parser", stdout=(printed := io.StringIO()))
    assert f"The encoder is in {copy}." in printed.getvalue()
    monkeypatch.setenv("SUBJSITE_ENCODER", str(tmp_path))
    with pytest.raises(CommandError, match=r"SUBJSITE_ENCODER names .* no tokenizer\.json"):
        call_command("fetch_parser", stdout=printed)


def test_without_the_network_a_missing_encoder_is_explained_and_nothing_is_left(tmp_path):
    homes = {name: str(tmp_path) for name in ("HOME", "XDG_CACHE_HOME", "HF_HOME")}
    offline = os.environ | homes | {"HF_HUB_OFFLINE": "1", "SUBJSITE_ENCODER": ""}
    script = "from corpora.text.download import encoder_folder; encoder_folder()"
    failed = subprocess.run([sys.executable, "-c", script], env=offline, capture_output=True, text=True)
    assert "Connect to the network, or set SUBJSITE_ENCODER" in failed.stderr
    assert not [path for path in tmp_path.glob("**/subjsite/*") if path.is_dir()]


def test_a_hub_that_refuses_connections_is_asked_once_and_start_names_what_is_missing(tmp_path, monkeypatch):
    for variable in ("SUBJSITE_PARSER", "SUBJSITE_ENCODER"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HOME": str(tmp_path / "hub")}
        script = "from corpora.text.download import encoder_folder; encoder_folder()"
        failed = subprocess.run([sys.executable, "-c", script], env=os.environ | hub, capture_output=True, text=True)
    assert "Connection refused. Connect to the network" in failed.stderr
    assert "Retrying" not in failed.stderr
    parser, encoder = missing_models()
    assert "en_core_web_sm" in parser and "SUBJSITE_PARSER" in parser
    assert "MiniLM" in encoder and "SUBJSITE_ENCODER" in encoder
