from django.urls import include, path

from lexicon import views
from lexicon.bootstrapping import run_page
from lexicon.bootstrapping import views as bootstrap_views
from lexicon.concordance import views as concordance_views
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
    path("bootstrap-runs/<int:pk>/", run_page.bootstrap_run, name="bootstrap-run"),
    *review_views.urlpatterns,
    path("", include("lexicon.senses.urls")),
]
