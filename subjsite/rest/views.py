"""What the REST views share."""

from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, ModelSerializer, Serializer

from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal
from subjsite.rest.paging import Paging
from subjsite.rest.validating import reader, validated
from subjsite.wording import listed

MANY = (serializers.ListField, serializers.MultipleChoiceField)


class Blinding(ModelSerializer):
    """For a row of a project whose fields in `withheld` tell of people's work. A blind annotator gets those values."""

    withheld: dict[str, Any]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        data, request = super().to_representation(instance), self.context.get("request")
        if request and request.user.blind_in(instance.project):
            data |= {name: value for name, value in self.withheld.items() if name in data}
        return data


class Endpoint(GenericAPIView):
    stores_nothing = False  # if true, a read-only token may POST
    filters_read: tuple[str, ...] = ()

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def get_queryset(self) -> QuerySet:
        """The view's `queryset`, narrowed to what the caller may see."""
        rows: Any = super().get_queryset()
        return rows.none() if getattr(self, "swagger_fake_view", False) else rows.visible_to(self.user)

    def body(self, serializer: type[Serializer]) -> dict[str, Any]:
        return validated(serializer, self.request.data)

    def query(self, serializer: type[Serializer]) -> dict[str, Any]:
        filters = reader(serializer)
        self.filters_read += tuple(filters.fields)
        for name, field in filters.fields.items():
            if len(set(self.request.query_params.getlist(name))) > 1 and not isinstance(field, MANY):
                raise Refusal(f"Give one value for “{name}”.", field=name)
        return validated(serializer, self.request.query_params)

    def page(self, rows: Any, serializer: type[BaseSerializer]) -> Response:
        shown = serializer(self.paginate_queryset(rows), many=True, context={"request": self.request})
        return self.get_paginated_response(shown.data)

    def get_paginated_response(self, data: Any) -> Response:
        self.refuse_unknown_filters(*Paging._declared_fields)
        return super().get_paginated_response(data)

    def refuse_unknown_filters(self, *others: str) -> None:
        """The answer to a misspelt filter would pass for a narrowed one."""
        known = [*self.filters_read, *others]
        for name in self.request.query_params.keys() - {*known, "format"}:
            raise Refusal(f"There is no filter “{name}” here. Choose from: {listed(known, 30)}.")


class ProjectFilter(Serializer):
    project = serializers.CharField(required=False, allow_blank=True, help_text="A project's slug.")


class Listing(Endpoint, ListAPIView):
    pass


class ProjectListing(Listing):
    """A list of rows from all the caller's projects."""

    filters: type[ProjectFilter] = ProjectFilter  # each of its other fields names a column

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        wanted = {name: value for name, value in self.query(self.filters).items() if value}
        if slug := wanted.get("project"):
            wanted["project"] = Project.objects.visible_to(self.user).filter(slug=slug).first()
            if not wanted["project"]:
                raise Refusal(f"You are in no project whose slug is “{slug}”.", field="project")
        return queryset.filter(**wanted)


class Detail(Endpoint, RetrieveAPIView):
    pass
