from django.db import migrations


def end_access_of_inactive_users(apps, schema_editor):
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(session_round=1)
    apps.get_model("accounts", "Token").objects.filter(user__is_active=False).delete()


def name_users_in_old_events(apps, schema_editor):
    """Every rename was recorded, so going back from today's names gives each name's holder at each event."""
    events = apps.get_model("accounts", "AuditEvent").objects
    holders = dict(apps.get_model("accounts", "User").objects.values_list("username", "pk"))
    for name, user in holders.items():
        events.filter(user=user).update(username=name)
    for pk in list(events.filter(action__regex="^(user|token)[.]").order_by("-pk").values_list("pk", flat=True)):
        event = events.get(pk=pk)
        values = event.summary["values"]
        name = (event.after or {}).get("user") or values.get("user") or values.get("name")
        if not (user := event.user_id if event.action == "user.password" else holders.get(name)):
            continue
        events.filter(pk=pk).update(about=f"user:{user}")
        if event.action == "user.change" and (former := (event.before or {}).get("username")):
            holders[former] = holders.pop(name)
            events.filter(user=user, pk__lte=pk).update(username=former)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_access")]

    operations = [
        migrations.RunPython(end_access_of_inactive_users, migrations.RunPython.noop),
        migrations.RunPython(name_users_in_old_events, migrations.RunPython.noop),
    ]
