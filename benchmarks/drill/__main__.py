"""The fault drill: load, killed processes, a full disk, restoring and scaling, on real sites. See docs/faults.md.

    python -m benchmarks.drill [--setup laptop|server] [--only PART] [--seconds N]

It needs Linux, and for the server PostgreSQL's programs and `redis-server`. It starts all that it uses.
"""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from benchmarks.drill import full_disk, kills, kinds, load, restoring, scaling
from benchmarks.drill.findings import Finding, Trial
from benchmarks.drill.setups import SETUPS

PARTS = {"load": load, "kills": kills, "kinds": kinds, "disk": full_disk, "restore": restoring, "scaling": scaling}


def findings_of(part: str, trial: Trial) -> Iterator[Finding]:
    try:
        yield from PARTS[part].drill(trial)
    except Exception as error:
        traceback.print_exc()
        yield Finding("The drill ran to its end", False, f"{type(error).__name__}: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drill", description=__doc__.partition("\n")[0])
    parser.add_argument("--setup", choices=SETUPS, help="default: both")
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    parser.add_argument("--seconds", type=int, default=120, help="how long annotators save in `load`")
    parser.add_argument("--keep", action="store_true", help="keep the sites and their logs, as after a failure")
    options = parser.parse_args()
    parts = options.only or list(PARTS)
    if "disk" in parts:
        full_disk.restart_with_private_mounts()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    scratch, failures = Path(tempfile.mkdtemp(prefix="subjsite-drill-")), 0
    scratch.chmod(0o711)  # PostgreSQL may run as another user
    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f} at the start.\n")
    print("| Set-up | Part | Check | Result | Figures |\n|---|---|---|---|---|")
    for setup in [options.setup] if options.setup else SETUPS:
        for part in parts:
            began = time.monotonic()
            for finding in findings_of(part, Trial(SETUPS[setup], scratch / f"{setup}-{part}", options.seconds)):
                failures += not finding.passed
                cells = [setup, part, finding.check, "pass" if finding.passed else "**FAIL**", finding.figures]
                print("|", " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells), "|", flush=True)
            print(f"{setup} {part}: {time.monotonic() - began:.0f} s", file=sys.stderr)
    if failures or options.keep:
        print(f"The sites and their logs are kept in {scratch}.", file=sys.stderr)
    else:
        shutil.rmtree(scratch)
    sys.exit(f"Failed checks: {failures}." if failures else 0)


if __name__ == "__main__":
    main()
