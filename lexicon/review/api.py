"""Reviewing over REST."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.concordance.api import HitSerializer
from lexicon.models import BootstrapRun
from lexicon.review import serializers
from lexicon.review.entering import choose_destination, destination_of
from lexicon.review.judging import judge_word, withdraw_verdict
from lexicon.review.queue import review_of, uses_of
from lexicon.review.results import Results, reviewers_agreement
from lexicon.review.verdicts import judged_words, on_words
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.rest.files import file_response
from subjsite.rest.views import Endpoint
from subjsite.table_files import csv_of, latex_of
from subjsite.tables import Table
from subjsite.wording import listed

RUNS = BootstrapRun.objects.select_related("project")


class WordVerdicts(Endpoint):
    @extend_schema(parameters=[serializers.JudgedWordFilter], responses=serializers.JudgedWordSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The judged words. A blind annotator sees their own verdicts only."""
        judged = judged_words(on_words(fetch_project(self.user, slug), self.user)).values()
        outcome = self.query(serializers.JudgedWordFilter)["outcome"]
        return self.page([word for word in judged if outcome in ("", word.outcome)], serializers.JudgedWordSerializer)

    @extend_schema(request=serializers.NewWordVerdictSerializer, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Give or change a verdict on a word that a run proposed. The lexicon follows at once."""
        project = fetch_project(self.user, slug, Role.ANNOTATOR)
        judge_word(project, author=self.user, **self.body(serializers.NewWordVerdictSerializer))
        return Response(status=204)

    @extend_schema(parameters=[serializers.WhoseVerdictSerializer], responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        project = fetch_project(self.user, slug, Role.ANNOTATOR)
        withdraw_verdict(project, author=self.user, **self.query(serializers.WhoseVerdictSerializer))
        return Response(status=204)


class Review(Endpoint):
    @extend_schema(parameters=[serializers.ReviewFilter], responses=serializers.ReviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The words that you have yet to judge. A hybrid run orders them anew by your verdicts."""
        run = fetch(self.user, RUNS, Role.ANNOTATOR, pk=pk)
        return Response(review_of(run, self.user, **self.query(serializers.ReviewFilter)))


class Uses(Endpoint):
    pagination_class = None

    @extend_schema(parameters=[serializers.ProposedWordSerializer], responses=HitSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A few of a word's uses in the text that the run read."""
        hits = uses_of(fetch(self.user, RUNS, pk=pk), **self.query(serializers.ProposedWordSerializer))
        return Response([hit._asdict() for hit in hits])


class RunDestination(Endpoint):
    @extend_schema(responses=serializers.DestinationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        lexicon = destination_of(fetch(self.user, RUNS, pk=pk))
        return Response({"lexicon": lexicon and lexicon.name})

    @extend_schema(request=serializers.DestinationSerializer, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Choose the lexicon for the run's accepted words. Those that are accepted already move there."""
        run = fetch(self.user, RUNS, Role.CURATOR, pk=pk)
        name = self.body(serializers.DestinationSerializer)["lexicon"] or ""
        choose_destination(run, named(run.project.lexicons.all(), name, field="lexicon"), author=self.user)
        return Response(status=204)


class Reporting(Endpoint):
    def results(self, slug: str) -> Results:
        return Results(fetch_project(self.user, slug), self.user, self.query(serializers.ReviewResultsFilter)["run"])

    def tables(self, slug: str) -> list[Table]:
        project, query = fetch_project(self.user, slug), self.query(serializers.ReviewTableFilter)
        tables, name = Results(project, self.user, query["run"]).tables(), query["table"]
        if not name:
            return [tables["accepted"], tables["sizes"]]
        if name not in tables and not self.user.blind_in(project):
            tables |= reviewers_agreement(project)
        if name not in tables:
            raise Refusal(f"There is no table “{name}”. Choose from: {listed(tables)}.", field="table")
        return [tables[name]]


class ReviewResults(Reporting):
    @extend_schema(parameters=[serializers.ReviewResultsFilter], responses=serializers.ReviewResultsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The share accepted against the words proposed, and the sizes and overlap of the methods' words."""
        results = self.results(slug)
        curves = [
            {"run": run.pk, "method": run.method, "order": order, "points": [*map(list, points)]}
            for run, order, points in results.lines
        ]
        return Response({"curves": curves, "sizes": results.sizes})


class ReviewCsv(Reporting):
    @extend_schema(parameters=[serializers.ReviewTableFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        return file_response(csv_of(self.tables(slug)), "review.csv")


class ReviewLatex(Reporting):
    @extend_schema(parameters=[serializers.ReviewTableFilter], responses={(200, "text/x-tex"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        return file_response(latex_of(self.tables(slug)), "review.tex")


class ReviewChart(Reporting):
    @extend_schema(parameters=[serializers.ReviewResultsFilter], responses={(200, "image/svg+xml"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        return file_response(self.results(slug).chart(), "share-accepted.svg")


urlpatterns = [
    path("bootstrap-runs/<int:pk>/review/", Review.as_view()),
    path("bootstrap-runs/<int:pk>/uses/", Uses.as_view()),
    path("bootstrap-runs/<int:pk>/lexicon/", RunDestination.as_view()),
    path("projects/<str:slug>/word-verdicts/", WordVerdicts.as_view()),
    path("projects/<str:slug>/review-results/", ReviewResults.as_view()),
    path("projects/<str:slug>/review-results.csv", ReviewCsv.as_view(), name="review-csv"),
    path("projects/<str:slug>/review-results.tex", ReviewLatex.as_view(), name="review-latex"),
    path("projects/<str:slug>/review-results.svg", ReviewChart.as_view(), name="review-svg"),
]
