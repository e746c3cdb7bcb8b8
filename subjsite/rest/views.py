"""What the REST views share."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, ModelSerializer

from subjsite.accounts.models import User


class Blinding(ModelSerializer):
    """For a row of a project whose fields in `withheld` tell of people's work. A blind annotator gets those values."""

    withheld: dict[str, Any]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        data, request = super().to_representation(instance), self.context.get("request")
        if request and request.user.blind_in(instance.project):
            data |= {name: value for name, value in self.withheld.items() if name in data}
        return data


class Endpoint(GenericAPIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_queryset(self) -> QuerySet:
        """The view's `queryset`, narrowed to what the caller may see."""
        rows: Any = super().get_queryset()
        return rows.none() if getattr(self, "swagger_fake_view", False) else rows.visible_to(self.user)

    def body(self, serializer: type[BaseSerializer]) -> dict[str, Any]:
        return _validated(serializer(data=self.request.data))

    def query(self, serializer: type[BaseSerializer]) -> dict[str, Any]:
        return _validated(serializer(data=self.request.query_params))


class Listing(Endpoint, ListAPIView):
    pass


class ProjectListing(Listing):
    """A list of rows from all the caller's projects, which `?project=` narrows to one."""

    @extend_schema(parameters=[OpenApiParameter("project", description="A project's slug.")])
    def get(self, request: Request) -> Response:
        return self.list(request)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        slug = self.request.query_params.get("project")
        return queryset.filter(project__slug=slug) if slug else queryset


class Detail(Endpoint, RetrieveAPIView):
    pass


def _validated(serializer: BaseSerializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
