from django.urls import include, path

from lexicon import views
from lexicon.bootstrapping import run_page
from lexicon.bootstrapping import views as bootstrap_views
from lexicon.comparing import views as comparing_views
from lexicon.concordance import views as concordance_views
from lexicon.entries import views as entry_views
from lexicon.evidence import views as evidence_views
from lexicon.review import views as review_views

urlpatterns = [
    path("projects/<str:slug>/lexicons/", views.lexicons, name="lexicons"),
    path("projects/<str:slug>/bootstrap/", bootstrap_views.bootstrap_runs, name="bootstrap"),
    path("projects/<str:slug>/bootstrap/seed-check/", bootstrap_views.seed_check, name="seed-check"),
    path("projects/<str:slug>/bootstrap/suggest/", bootstrap_views.suggest_seeds, name="suggest-seeds"),
    path("seed-suggestions/<int:pk>/", bootstrap_views.seed_suggestion, name="seed-suggestion"),
    path("projects/<str:slug>/concordance/", concordance_views.concordance, name="concordance"),
    path("lexicons/<int:pk>/", views.lexicon, name="lexicon"),
    path("lexicons/<int:pk>/default/", views.choose_default, name="default-lexicon"),
    path("projects/<str:slug>/lexicons/new/", views.new_lexicon, name="new-lexicon"),
    path("lexicons/<int:pk>/settings/", views.lexicon_settings, name="lexicon-settings"),
    path("lexicons/<int:pk>/copy/", views.copy, name="copy-lexicon"),
    path("lexicons/<int:pk>/delete/", views.delete, name="delete-lexicon"),
    path("lexicons/<int:pk>/add/", entry_views.new_entry, name="new-entry"),
    path("lexicons/<int:pk>/history/", entry_views.history, name="lexicon-history"),
    path("lexicons/<int:pk>/comparison/", comparing_views.comparison, name="lexicon-comparison"),
    path("lexicons/<int:pk>/reports/", evidence_views.lexicon_reports, name="lexicon-reports"),
    path("lexicon-reports/<int:pk>/", evidence_views.report, name="lexicon-report"),
    path("lexicon-edits/<int:pk>/revert/", entry_views.revert_edit, name="revert-lexicon-edit"),
    path("entries/<int:pk>/", entry_views.entry, name="entry"),
    path("entries/<int:pk>/uses/", evidence_views.uses, name="entry-uses"),
    path("entries/<int:pk>/delete/", entry_views.delete, name="delete-entry"),
    path("bootstrap-runs/<int:pk>/", run_page.bootstrap_run, name="bootstrap-run"),
    *review_views.urlpatterns,
    path("", include("lexicon.senses.urls")),
]
