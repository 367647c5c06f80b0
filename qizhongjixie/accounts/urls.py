from django.contrib.auth import views as auth
from django.urls import path

from qizhongjixie.accounts import views
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability

app_name = "accounts"

public = needs(Ability.PUBLIC)

urlpatterns = [
    path("sign-in/", public(auth.LoginView.as_view(template_name="accounts/login.html")), name="login"),
    path("sign-out/", public(auth.LogoutView.as_view()), name="logout"),
    path("password/", views.my_account, name="password"),
    path("tokens/", views.my_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke"),
    path("users/", views.user_list, name="users"),
    path("users/new/", views.edit_user, name="new_user"),
    path("users/<int:pk>/", views.edit_user, name="user"),
    path("users/<int:pk>/unlock/", views.unlock_user, name="unlock"),
    path("audit/", views.audit_trail, name="audit"),
]
