"""A small project with something on every page, made over REST on a running site."""

from tests.browser.test_suggestions import LESSON, lesson

LONG_NAME = "newswire_2019-03-17_council-harbour-plan_second-reading_full-transcript"
GUIDELINES = f"# Marking\n\n| Type | Example |\n|---|---|\n| direct | {LONG_NAME} |\n\n```\n{'long ' * 40}\n```"


def story(number):
    """Two people disagree on its first sentence. The second story has no gold, and the sixteenth repeats the first."""
    first = "They voiced anger and voiced dismay, as we expressed hatred and expressed dismay."
    second = f"The interest rose {number % 15} points."
    text, cut = f"{first} {second}", len(first)
    spans = [{"layer": "gold", "type": "sense", "start": cut + 5, "end": cut + 13, "attributes": {"key": "interest_6"}}]
    for layer, start in [("gold", 12), ("ann", 12), ("ben", 5)]:
        expression = {"type": "direct-subjective", "start": start, "end": 17}
        spans.append({"layer": layer, **expression, "attributes": {"polarity": "negative", "intensity": "high"}})
        labels = [(0, cut, "O" if layer == "ben" or number == 3 else "S"), (cut + 1, len(text), "O")]
        spans += [
            {"layer": layer, "type": "sentence", "start": start, "end": end, "attributes": {"subjectivity": label}}
            for start, end, label in labels
        ]
    spans = [span for span in spans if (number, span["layer"]) != (1, "gold")]
    known = {"metadata": {"source": "ab"[number % 2]}, "sentences": [[0, cut], [cut + 1, len(text)]]}
    return {"name": f"{LONG_NAME}-{number}", "text": text, "annotations": spans, **known}


def furnish(desk, colleague):
    """Returns each kind of id by the word before it in a path, and the documents `disputed` and `suggested`."""
    api, project = desk.api, f"projects/{desk.project}"

    def post(path, **body):
        return api.json("POST", path, json=body)

    def result(path, **body):
        job = api.finished(post(path, project=desk.project, **body))
        assert job["state"] == "done", job
        return job["result"] | {"job": job["id"]}

    def listed(path):
        return [row["id"] for row in api.json("GET", path)["results"]]

    corpus, news = api.load(desk.project, map(story, range(17)), analyse=True), {"corpora": ["news"]}
    document, disputed, *_, spare = listed(f"corpora/{corpus}/documents/")
    post(f"corpora/{corpus}/bin/", documents=[spare])
    post(f"documents/{document}/comments/", text="Whose anger?", start=12, end=17, flagged=True)
    post(f"{project}/invitations/", role="viewer", note="a student")
    lexicon = post("lexicons/", project=desk.project, name="small")["id"]
    api.post(f"lexicons/{lexicon}/default/").raise_for_status()
    entry = post(f"lexicons/{lexicon}/entries/", text="anger", strength="strong")["id"]
    post(f"lexicons/{lexicon}/copies/", name="copy")
    run = result("bootstrap-runs/", **news, method="basilisk", seeds=["anger", "hatred"], unguarded=True)
    for rater, verdict, label in [(api, "strong", "S"), (colleague, "objective", "O")]:
        rater.put(f"{project}/word-verdicts/", json={"word": "dismay", "value": verdict}).raise_for_status()
        sense = {"key": "interest_1", "word": "interest", "label": label}
        rater.post(f"{project}/senses/labels/", json=sense).raise_for_status()
    for _ in range(2):
        model = result("models/", **news, name="bayes", task="sentence", method="paper")["model"]
    result(f"models/{model}/curve/", **news)

    api.load(desk.project, [lesson()], corpus="taught")
    result("models/", corpora=["taught"], name="finder", task="spans")
    unseen = api.load(desk.project, [{"text": LESSON.format("Monday")}], corpus="unseen")
    api.json("PUT", f"corpora/{unseen}/suggestions/", json={"model": "finder", "despite_agreement": True})
    return {
        "projects": desk.project,
        "corpora": corpus,
        "documents": document,
        "disputed": disputed,
        "suggested": listed(f"corpora/{unseen}/documents/")[0],
        "members": listed(f"{project}/members/")[0],
        "join": post(f"{project}/invitations/", role="annotator")["link"].split("/")[-2],
        "guidelines": post(f"{project}/guidelines/", text=GUIDELINES)["id"],
        "jobs": run["job"],
        "lexicons": lexicon,
        "entries": entry,
        "lexicon-reports": result(f"lexicons/{lexicon}/reports/", **news)["job"],
        "bootstrap-runs": run["run"],
        "seed-suggestions": result("seed-suggestions/", **news)["suggestion"],
        "models": model,
        "predictions": result(f"models/{model}/applications/", **news)["page"][1],
        "experiments": result("experiments/", **news, name="riloff2003", folds=2)["experiment"],
        "snapshots": result(f"corpora/{corpus}/snapshots/", name="v1", pseudonyms=True)["snapshot"],
        "train": "sentence",
        "run-experiment": "riloff2003",
    }
