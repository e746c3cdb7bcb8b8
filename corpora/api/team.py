"""Assignment, queues and progress over REST."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import Corpus
from corpora.team import assigning
from corpora.team.progress import DAYS, progress_of
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.database import MAX_ID
from subjsite.rest.views import Endpoint


class PlanSerializer(serializers.Serializer):
    people = serializers.ListField(child=serializers.CharField(), min_length=1, help_text="User names.")
    per_document = serializers.IntegerField(min_value=1, max_value=assigning.MAX_PER_DOCUMENT)
    overlap = serializers.FloatField(
        min_value=0, max_value=1, default=1, help_text="The share of documents that get that many. The rest get one."
    )
    seed = serializers.IntegerField(min_value=0, max_value=assigning.MAX_SEED, default=0)


class PairSerializer(serializers.Serializer):
    people = serializers.ListField(child=serializers.CharField())
    documents = serializers.IntegerField()


class SpreadSerializer(serializers.Serializer):
    plan = PlanSerializer(allow_null=True, help_text="Null if the corpus is open to all.")
    documents = serializers.IntegerField()
    unassigned = serializers.IntegerField()
    stranded = serializers.IntegerField(help_text="Unfinished assignments of people who can no longer annotate.")
    loads = serializers.DictField(child=serializers.IntegerField(), help_text="Documents by user name.")
    pairs = PairSerializer(many=True)


class QueueFilter(serializers.Serializer):
    finished = serializers.BooleanField(default=None, allow_null=True)


class QueuedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    started = serializers.BooleanField(help_text="You have an annotation in it.")
    finished = serializers.BooleanField()


class ProgressFilter(serializers.Serializer):
    corpus = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text="Default: all.")


class DaySerializer(serializers.Serializer):
    date = serializers.DateField()
    documents = serializers.IntegerField(help_text="Finished that day.")
    annotations = serializers.IntegerField(help_text="Added that day, and not deleted since.")


class ProgressSerializer(serializers.Serializer):
    username = serializers.CharField()
    role = serializers.CharField(allow_null=True, help_text="Null for someone who is not a member.")
    assigned = serializers.IntegerField(help_text="With every document of a corpus that is open to all.")
    finished = serializers.IntegerField(help_text="Of those assigned.")
    also_finished = serializers.IntegerField(help_text="Finished without being assigned.")
    annotations = serializers.IntegerField()
    days = DaySerializer(many=True, help_text=f"The last {DAYS} days, in UTC.")
    days_worked = serializers.IntegerField()
    documents_a_day = serializers.FloatField(allow_null=True, help_text="Per day worked.")
    annotations_a_day = serializers.FloatField(allow_null=True)


class Assignment(Endpoint):
    serializer_class = SpreadSerializer

    def get(self, request: Request, pk: int) -> Response:
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        spread, plan = assigning.spread_of(corpus), assigning.plan_of(corpus)
        pairs = [{"people": pair, "documents": count} for pair, count in spread.pairs.items()]
        settings = plan and vars(plan) | {"people": sorted(user.username for user in plan.people.all())}
        return Response(
            SpreadSerializer(vars(spread) | {"plan": settings, "loads": dict(spread.loads), "pairs": pairs}).data
        )

    @extend_schema(request=PlanSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Share the documents out anew. Work that is started or finished stays with its annotator."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        assigning.assign(corpus=corpus, **self.body(PlanSerializer))
        return self.get(request, pk)

    def delete(self, request: Request, pk: int) -> Response:
        """Open the corpus to all."""
        assigning.open_to_all(fetch(self.user, Corpus, Role.CURATOR, pk=pk))
        return Response(status=204)


class Queue(Endpoint):
    @extend_schema(parameters=[QueueFilter], responses=QueuedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The documents that you are asked to annotate, in order."""
        corpus = fetch(self.user, Corpus, Role.ANNOTATOR, pk=pk)
        queue = assigning.queue_of(self.user, corpus, **self.query(QueueFilter))
        return self.get_paginated_response(self.paginate_queryset(queue.values(*QueuedSerializer().fields)))


class Progress(Endpoint):
    pagination_class = None

    @extend_schema(parameters=[ProgressFilter], responses=ProgressSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Progress and throughput per person. In a blind project, an annotator gets only their own."""
        project = fetch_project(self.user, slug)
        corpora = project.corpora.select_related("plan")
        pk = self.query(ProgressFilter).get("corpus")
        people = progress_of(project, [fetch(self.user, corpora, pk=pk)] if pk else list(corpora), seen_by=self.user)
        return Response(ProgressSerializer(people, many=True).data)
