from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest

from subjsite.accounts.members import members_of, record_role
from subjsite.accounts.models import Membership, Project, User
from subjsite.accounts.projects import record_blindness


@admin.register(User)
class AccountAdmin(UserAdmin):
    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for member in Membership.objects.filter(user__in=queryset).select_related("project", "user"):
            record_role(member.project, member.user, member.role, None, how="with their account")
        super().delete_queryset(request, queryset)


class MembershipInline(admin.TabularInline):
    model = Membership
    extra = 1


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin):
    list_display = ["name", "slug", "blind", "created_at"]
    inlines = [MembershipInline]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        project = form.instance
        before = {member.user: member.role for member in members_of(project)}
        super().save_related(request, form, formsets, change)
        after = {member.user: member.role for member in members_of(project)}
        for user in before | after:
            record_role(project, user, before.get(user), after.get(user))
        if "blind" in form.changed_data:
            record_blindness(project, project.blind)
