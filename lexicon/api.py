from django.urls import include, path

from lexicon import agreement_api, lexicon_api
from lexicon.bootstrapping import api as bootstrap_api
from lexicon.comparing import api as comparing_api
from lexicon.concordance import api as concordance_api
from lexicon.entries import api as entries_api
from lexicon.evidence import api as evidence_api
from lexicon.formats.files import FORMATS
from lexicon.review import api as review_api

urlpatterns = [
    path("lexicons/", lexicon_api.Lexicons.as_view()),
    path("lexicons/imports/", lexicon_api.Imports.as_view()),
    path("lexicons/<int:pk>/", lexicon_api.OneLexicon.as_view()),
    path("lexicons/<int:pk>/default/", lexicon_api.Default.as_view()),
    path("lexicons/<int:pk>/copies/", lexicon_api.Copies.as_view()),
    *(
        path(
            f"lexicons/<int:pk>/export.{suffix}",
            lexicon_api.Export.as_view(suffix_written=suffix),
            name=f"lexicon-{suffix}",
        )
        for suffix in FORMATS
    ),
    path("lexicons/<int:pk>/entries/", entries_api.Entries.as_view()),
    path("lexicons/<int:pk>/history/", entries_api.History.as_view()),
    path("lexicons/<int:pk>/comparison/", comparing_api.Comparison.as_view()),
    path("lexicons/<int:pk>/merges/", comparing_api.Merges.as_view()),
    path("lexicons/<int:pk>/reports/", evidence_api.Reports.as_view()),
    path("lexicon-edits/<int:pk>/changes/", entries_api.Changes.as_view()),
    path("lexicon-edits/<int:pk>/revert/", entries_api.Revert.as_view()),
    path("entries/<int:pk>/", entries_api.OneEntry.as_view()),
    path("entries/<int:pk>/uses/", evidence_api.EntryUses.as_view()),
    path("documents/<int:pk>/clues/", lexicon_api.Clues.as_view(), name="clues"),
    path("projects/<str:slug>/concordance/", concordance_api.Hits.as_view()),
    path("projects/<str:slug>/concordance.csv", concordance_api.Download.as_view(), name="concordance-csv"),
    path("projects/<str:slug>/concordance/labels/", concordance_api.Labels.as_view()),
    path("projects/<str:slug>/judgements/agreement/", agreement_api.JudgementAgreement.as_view()),
    path("bootstrap-runs/", bootstrap_api.Runs.as_view()),
    path("bootstrap-runs/seed-check/", bootstrap_api.SeedCheck.as_view()),
    path("seed-suggestions/", bootstrap_api.SeedSuggestions.as_view()),
    path("seed-suggestions/<int:pk>/", bootstrap_api.OneSeedSuggestion.as_view()),
    path("bootstrap-runs/<int:pk>/", bootstrap_api.OneRun.as_view(), name="bootstrap-run-json"),
    *review_api.urlpatterns,
    path("", include("lexicon.senses.api")),
]
