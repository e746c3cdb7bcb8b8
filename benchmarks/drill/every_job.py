"""A project's life over REST, in which every kind of job runs."""

import zipfile
from pathlib import Path
from typing import Any

from benchmarks.drill import texts
from benchmarks.drill.setups import Site

WORDNET = {
    "index.sense": "hope%1:12:00:: 00000000 1 0\n",
    "data.noun": "00000000 12 n 01 hope 0 000 | a wish that may come true\n",
    **dict.fromkeys(["data.verb", "data.adj", "data.adv"], "\n"),
}
SEMCOR = {
    "brown1/tagfiles/a.xml": '<contextfile><context filename="a"><p><s><wf>We</wf><wf>have</wf>'
    '<wf lemma="hope" wnsn="1" lexsn="1:12:00::">hope</wf></s></p></context></contextfile>'
}


def nltk_data(folder: Path) -> str:
    """A WordNet and a SemCor of one word, so that nothing is downloaded."""
    (folder / "corpora").mkdir(parents=True, exist_ok=True)
    for name, files in {"wordnet": WORDNET, "semcor": SEMCOR}.items():
        with zipfile.ZipFile(folder / "corpora" / f"{name}.zip", "w") as archive:
            for path, text in files.items():
                archive.writestr(f"{name}/{path}", text)
    return str(folder)


def run_every_job(site: Site) -> None:
    """Jobs that are ordered together do not read each other's results, so their order changes nothing."""
    api = site.api

    def order(path: str, file: tuple[str, str | bytes] | None = None, **body: Any) -> texts.Record:
        return api.json("POST", path, **({"files": {"file": file}, "data": body} if file else {"json": body}))

    def finish(*jobs: texts.Record) -> list[texts.Record]:
        return [texts.done(api, job)["result"] for job in jobs]

    news, test, double = (texts.new_corpus(api, name) for name in ("news", "test", "double"))
    finish(
        texts.start_import(api, news, texts.jsonl(texts.records("news", 120))),
        texts.start_import(api, test, texts.jsonl(texts.records("test", 20))),
        texts.start_import(api, double, texts.jsonl(texts.records("double", 20, layers=["ann", "bob"]))),
        order(
            "lexicons/imports/", ("a.txt", "\n".join(texts.FEELINGS)), project="lab", name="feelings", strength="strong"
        ),
        order("projects/lab/senses/resources/", resource="wordnet"),
        order("projects/lab/senses/resources/", resource="semcor"),
    )
    finish(
        order("projects/lab/senses/imports/", ("a.csv", "key,label\nhope%1:12:00::,S\n")),
        order(f"corpora/{news}/analyses/"),
        order(f"corpora/{test}/analyses/"),
        order(f"corpora/{double}/adjudication/", rule="unanimous"),
    )
    on_news = {"project": "lab", "corpora": ["news"]}
    [lexicon] = [row["id"] for row in texts.listed(api, "lexicons/") if row["name"] == "feelings"]
    trained, *_ = finish(
        order("models/", **on_news, name="model", task="sentence", method="paper"),
        order("bootstrap-runs/", **on_news, seeds=texts.FEELINGS[:4], method="basilisk", words=5),
        order("seed-suggestions/", **on_news),
        order(f"lexicons/{lexicon}/reports/", corpora=["news"]),
        order("experiments/", **on_news, name="riloff2003", folds=2),
        order(f"corpora/{double}/snapshots/", name="first"),
        order(f"corpora/{double}/agreement/"),
    )
    finish(
        order(f"models/{trained['model']}/evaluations/", corpora=["test"]),
        order(f"models/{trained['model']}/applications/", corpora=["test"]),
        order(f"models/{trained['model']}/curve/", corpora=["news"]),
    )
    site.settle()
    finish(order("projects/lab/archive/"))
    finish(order("project-imports/", ("lab.zip", api.get("projects/lab/archive/").content), name="copy", me="boss"))
    site.settle()
