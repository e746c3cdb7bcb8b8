from allauth.account import views as allauth
from django.urls import path

from subjsite.accounts import views

urlpatterns = [
    path("", views.home, name="home"),
    path("account/", views.account, name="account"),
    path("account/login/", allauth.login, name="account_login"),
    path("account/logout/", allauth.logout, name="account_logout"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/set/", allauth.password_set, name="account_set_password"),
    path("sign-in/<int:pk>/<str:token>/", views.sign_in_by_link, name="sign-in-link"),
    path("projects/<str:slug>/delete/", views.delete_project, name="delete-project"),
]
