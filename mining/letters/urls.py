from django.urls import path

from mining.letters.views import batches, closings, replies

app_name = "letters"

urlpatterns = [
    path("", batches.batch_list, name="list"),
    path("new/", batches.new_batch, name="new"),
    path("<int:pk>/", batches.batch_detail, name="batch"),
    path("<int:pk>/zip/", batches.archive, name="archive"),
    path("<int:pk>/print/", batches.printable, name="printable"),
    path("<int:pk>/delete/", batches.delete, name="delete"),
    path("letter/<int:pk>/", batches.letter_detail, name="letter"),
    path("letter/<int:pk>/file/", batches.letter_download, name="letter_file"),
    path("replies/", replies.reply_list, name="replies"),
    path("replies/<int:pk>/", replies.reply_detail, name="reply"),
    path("replies/<int:pk>/discard/", replies.discard, name="reply_discard"),
    path("replies/files/<int:pk>/", replies.reply_file, name="reply_file"),
    path("closings/", closings.closing_list, name="closings"),
    path("closings/new/", closings.close, name="close"),
    path("closings/<int:pk>/", closings.closing_detail, name="closing"),
    path("closings/<int:pk>/undo/", closings.undo, name="closing_undo"),
]
