from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.kinds import KINDS
from subjsite.jobs.models import Job, State, unserved_queues
from subjsite.jobs.queueing import cancel_job, retry_job
from subjsite.rest.views import Blinding, Detail, Endpoint, ProjectFilter, ProjectListing


class JobSerializer(Blinding):
    withheld = {"result": None, "error": None, "log": []}
    project = serializers.CharField(source="project.slug")
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "project", "kind", "title", "state", "progress", "message", "result", "error"]
        fields += ["created_at", "started_at", "ended_at"]

    def get_error(self, job: Job) -> str | None:
        return job.error or None


class JobDetailSerializer(JobSerializer):
    log = serializers.SerializerMethodField()
    no_worker = serializers.SerializerMethodField(help_text="The job is waiting, and no worker serves its queue.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "log", "no_worker"]

    def get_log(self, job: Job) -> list[str]:
        return [line.text for line in job.log.all()]

    def get_no_worker(self, job: Job) -> bool:
        return job.active and not job.foreground and job.queue in unserved_queues()


starts_job = {202: JobDetailSerializer}


def accepted(job: Job) -> Response:
    return Response(JobDetailSerializer(job).data, status=202, headers={"Location": f"/api/v1/jobs/{job.pk}/"})


class JobFilter(ProjectFilter):
    state = serializers.ChoiceField(State.choices, required=False)
    kind = serializers.CharField(required=False, help_text="Such as `import-corpus` or `train`.")

    def validate_kind(self, kind: str) -> str:
        if kind not in KINDS:
            raise serializers.ValidationError(f"Choose from: {', '.join(sorted(KINDS))}.")
        return kind


class Jobs(ProjectListing):
    """Jobs, newest first."""

    filters = JobFilter
    queryset = Job.objects.listed().select_related("project")
    serializer_class = JobSerializer


class OneJob(Detail):
    queryset = Job.objects.select_related("project")
    serializer_class = JobDetailSerializer


class Cancel(Endpoint):
    @extend_schema(request=None, responses=JobDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        job = fetch(self.user, Job, Role.CURATOR, pk=pk)
        cancel_job(job)
        job.refresh_from_db()
        return Response(JobDetailSerializer(job).data)


class Retry(Endpoint):
    @extend_schema(request=None, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Queue a failed or cancelled job's work again, as a new job."""
        return accepted(retry_job(fetch(self.user, Job, Role.CURATOR, pk=pk), user=self.user))


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<int:pk>/", OneJob.as_view()),
    path("jobs/<int:pk>/cancel/", Cancel.as_view()),
    path("jobs/<int:pk>/retry/", Retry.as_view()),
]
