from django.urls import path

from mining.brakes.views import corrections, episodes, hoists, logs, stops, training, uploads

app_name = "brakes"
urlpatterns = [
    path("", hoists.hoist_list, name="hoists"),
    path("<int:pk>/", hoists.overview, name="hoist"),
    path("<int:pk>/episodes/", episodes.episode_list, name="episodes"),
    path("<int:pk>/acknowledgements/", episodes.acknowledgement_list, name="acknowledgements"),
    path("<int:pk>/stops/", stops.stop_list, name="stops"),
    path("<int:pk>/check/", hoists.check_reading, name="check"),
    path("<int:pk>/limits/", hoists.limits, name="limits"),
    path("<int:pk>/delete/", hoists.delete, name="delete"),
    path("<int:pk>/logs/", uploads.log_list, name="logs"),
    path("<int:pk>/models/", training.model_list, name="models"),
    path("<int:pk>/models/laboratory/", training.use_laboratory_model, name="use_laboratory"),
    path("adjustments/<int:pk>/remove/", hoists.remove_adjustment, name="remove_adjustment"),
    path("uploads/<int:pk>/", uploads.preview, name="preview"),
    path("logs/<int:pk>/", logs.log_detail, name="log"),
    path("logs/<int:pk>/download/", logs.download, name="download"),
    path("logs/<int:pk>/original/", logs.original, name="original"),
    path("logs/<int:pk>/withdraw/", corrections.withdraw, name="withdraw"),
    path("logs/<int:pk>/move/", corrections.move, name="log_move"),
    path("logs/<int:pk>/delete/", corrections.delete, name="log_delete"),
    path("logs/<int:pk>/read-again/", corrections.read_again, name="log_read_again"),
    path("spans/<int:pk>/remove/", logs.remove_span, name="remove_span"),
    path("pretreatments/<int:pk>/", training.pretreatment_detail, name="pretreatment"),
    path("models/<int:pk>/", training.model_detail, name="model"),
    path("models/<int:pk>/delete/", training.delete_model, name="model_delete"),
]
