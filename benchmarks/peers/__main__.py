"""Time Subjsite, Label Studio and doccano side by side through their REST APIs, on Linux.

    python -m benchmarks.peers 10000 --attrs [--peers subjsite,labelstudio,doccano] [--out results.json]

Run it from the project's root. Install the peers once under $PEERS_ROOT (default: `peers` in the temporary folder):

    uv venv -p 3.12 ls      && uv pip install -p ls label-studio==1.23.2
    uv venv -p 3.10 doccano && uv pip install -p doccano doccano==1.8.4 'marshmallow<4' 'numpy<2' 'setuptools<81'
"""

import argparse
import json
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.peers.corpus import Data, corpus
from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.own import Subjsite
from benchmarks.peers.server import ROOT
from benchmarks.peers.steps import bench

PEERS = {p.name: p for p in (Subjsite, LabelStudio, Doccano)}

STEPS = dict.fromkeys(["import", "export"], "wall_s") | dict.fromkeys(
    ["list_first", "list_last", "search_rare", "search_common", "search_absent", "open_doc", "save_span"], "p50_ms"
)


def comparison(results: dict[str, Data]) -> Iterator[str]:
    yield f"| Step | {' | '.join(results)} | Against the best peer |"
    for step, unit in STEPS.items():
        times = {name: result[step][unit] for name, result in results.items()}
        best = min(spent for name, spent in times.items() if name != Subjsite.name)
        yield f"| {step}, {unit} | {' | '.join(map(str, times.values()))} | {best / times[Subjsite.name]:.1f}× |"


def main() -> bool:
    ap = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    ap.add_argument("docs", type=int, help="corpus size in documents")
    ap.add_argument("--peers", default=",".join(PEERS))
    ap.add_argument("--attrs", action="store_true", help="3 attributes per span, where the peer has attributes")
    ap.add_argument("--out")
    args = ap.parse_args()
    ROOT.mkdir(exist_ok=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    docs, results, failed = list(corpus(args.docs)), {"docs": args.docs, "attrs": args.attrs}, False
    for name in args.peers.split(","):
        peer, out = PEERS[name](args.attrs), results.setdefault(name, {})
        try:
            bench(peer, docs, out)
        except Exception as e:
            out["error"], failed = repr(e), True
            print(f"{name} FAILED: {e!r} (kept {peer.dir})", flush=True)
        finally:
            peer.stop()
        if "error" not in out:
            shutil.rmtree(peer.dir)
        if args.out:
            Path(args.out).write_text(json.dumps(results, indent=1))
    if not failed and Subjsite.name in results and len(args.peers.split(",")) > 1:
        print(*comparison({name: results[name] for name in args.peers.split(",")}), sep="\n")
    return failed


if __name__ == "__main__":
    sys.exit(main())
