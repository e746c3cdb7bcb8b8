from typing import Any

from corpora.text.download import DOWNLOADS
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Fetch the parser and the encoder. Otherwise the first job that needs one fetches it."
    migrates = False

    def run(self, **options: Any) -> dict[str, Any]:
        folders, failures = {}, []
        for model in DOWNLOADS:
            try:
                folders[model.role] = str(model.folder())
            except Refusal as refusal:
                failures.append(str(refusal))
        if failures:
            raise Refusal("\n".join(failures))
        return folders

    def describe(self, result: dict[str, Any]) -> list[str]:
        return [f"The {role} is in {folder}." for role, folder in result.items()]
