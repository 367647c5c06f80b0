from django.urls import path
from rest_framework import generics, serializers

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.forms import AuditFilter
from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.fields import MessageField


class AuthorSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ("id", "username", "full_name")


class AuditEventSerializer(serializers.ModelSerializer):
    user = AuthorSerializer(allow_null=True, help_text="By today's names. Null for the command line.")
    username_then = serializers.CharField(source="username")
    summary = MessageField()

    class Meta:
        model = AuditEvent
        fields = ("id", "at", "user", "username_then", "action", "about", "summary", "before", "after")


@needs(Ability.AUDIT)
class AuditEventList(generics.ListAPIView):
    """The audit trail, the newest first. `about` is `user:ID` for an event about a user or their tokens."""

    queryset = AuditEvent.objects.prefetch_related("user")
    serializer_class = AuditEventSerializer
    filterset_class = AuditFilter
    order = "-pk"


urlpatterns = [path("audit-events/", AuditEventList.as_view(), name="audit-list")]
