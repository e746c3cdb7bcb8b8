from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from subjsite.commands import SiteCommand
from subjsite.doctor import PARTS, examine
from subjsite.doctor.findings import State
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Check the site, and say how to mend what is wrong. It migrates and downloads nothing."
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")

    def run(self, **options: Any) -> dict[str, Any]:
        if unknown := [part for part in options["parts"] if part not in PARTS]:
            raise Refusal(f"There is no part “{unknown[0]}”. Choose from: {', '.join(PARTS)}.")
        findings = examine(options["parts"] or PARTS)
        self.healthy = all(finding["state"] != State.FAILED for finding in findings)
        return {"ok": self.healthy, "findings": findings}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        for finding in result["findings"]:
            failed = finding["state"] == State.FAILED
            state = self.style.ERROR("FAILED  ") if failed else f"{finding['state']:<8}"
            yield f"{state} {finding['part']:<9} {finding['message']}"
            if finding["remedy"]:
                yield f"{'':<18} → {finding['remedy']}"

    def handle(self, **options: Any) -> None:
        super().handle(**options)
        if not self.healthy:
            raise SystemExit(1)
