from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability

app_name = "accounts"

public = needs(Ability.PUBLIC)
signed_in = needs(Ability.READ)

urlpatterns = [
    path("sign-in/", public(auth.LoginView.as_view(template_name="accounts/login.html")), name="login"),
    path("sign-out/", public(auth.LogoutView.as_view()), name="logout"),
    path(
        "password/",
        signed_in(
            auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("home"))
        ),
        name="password",
    ),
]
