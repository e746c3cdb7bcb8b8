from allauth.account import views as allauth
from django.conf import settings
from django.urls import path

from subjsite.accounts import audit_views, member_views, oidc, views

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("account/login/", allauth.login, name="account_login"),
    path("account/logout/", allauth.logout, name="account_logout"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/set/", allauth.password_set, name="account_set_password"),
    path("account/oidc/", oidc.leave, name="oidc"),
    path(
        "account/oidc/callback/",
        oidc.come_back,
        {"provider_id": settings.OIDC_PROVIDER_ID},
        name="openid_connect_callback",
    ),
    path("account/oidc/disconnect/", oidc.disconnect, name="oidc-disconnect"),
    path("sign-in/<int:pk>/<str:token>/", views.sign_in_by_link, name="sign-in-link"),
    path("projects/<str:slug>/delete/", views.delete_project, name="delete-project"),
    path("projects/<str:slug>/settings/", views.project_settings, name="project-settings"),
    path("projects/<str:slug>/members/", member_views.members, name="members"),
    path("projects/<str:slug>/audit/", audit_views.audit_trail, name="audit"),
    path("audit/", audit_views.audit_trail, name="site-audit"),
    path("members/<int:pk>/role/", member_views.set_role, name="set-role"),
    path("members/<int:pk>/remove/", member_views.remove, name="remove-member"),
    path("invitations/<int:pk>/revoke/", member_views.revoke, name="revoke-invitation"),
    path("join/<str:secret>/", member_views.join, name="join"),
]
