from django.urls import include, path

from mining.fleet.views import (
    cranes,
    defects,
    forecast,
    groups,
    intervals,
    items,
    look_alikes,
    names,
    overview,
    upgrade,
)

fleet_patterns = [
    path("overview/", overview.dashboard, name="dashboard"),
    path("overview/freshness/", overview.freshness, name="freshness"),
    path("overview/by/<slug:dimension>/", groups.group_list, name="segments"),
    path("overview/groups/", groups.group_list, name="groups"),
    path("overview/groups/<int:pk>/", groups.segment, name="segment"),
    path("overview/group/", groups.group_detail, name="group"),
    path("overview/self-checks/", groups.self_checks, name="self_checks"),
    path("overview/items/<str:key>/", items.item_detail, name="item"),
    path("overview/inspections/", items.inspections, name="inspections"),
    path("overview/defects/", defects.defect_list, name="defects"),
    path("overview/upgrade/", upgrade.changes, name="upgrade"),
    path("names/", names.names, name="names"),
    path("cranes/intervals/", intervals.type_intervals, name="intervals"),
    path("cranes/look-alikes/", look_alikes.offers, name="look_alikes"),
    path("cranes/look-alikes/merge/", look_alikes.merge_all, name="merge_look_alikes"),
    path("cranes/look-alikes/<int:pk>/", look_alikes.decide, name="look_alike"),
    path("cranes/", cranes.crane_list, name="cranes"),
    path("cranes/<int:pk>/", cranes.crane_detail, name="crane"),
    path("cranes/<int:pk>/interval/", cranes.set_interval, name="interval"),
    path("cranes/<int:pk>/retire/", cranes.retire, name="retire"),
    path("cranes/<int:pk>/reinstate/", cranes.reinstate, name="reinstate"),
    path("cranes/<int:pk>/merge/", cranes.merge, name="merge"),
    path("cranes/<int:pk>/unmerge/", cranes.unmerge, name="unmerge"),
    path("cranes/defects/<int:inspection_id>/<int:phrase_id>/", defects.defect_detail, name="defect"),
    path("cranes/defects/<int:inspection_id>/<int:phrase_id>/reopen/", defects.reopen, name="reopen"),
]
forecast_patterns = [
    path("", forecast.inspect_next, name="next"),
    path("checklist/", forecast.checklist, name="checklist"),
    path("backtest/", forecast.backtest, name="backtest"),
]

urlpatterns = [
    # The first page belongs to the whole site, and so has no namespace.
    path("", overview.home, name="home"),
    path("", include((fleet_patterns, "fleet"))),
    path("inspect-next/", include((forecast_patterns, "forecast"))),
]
