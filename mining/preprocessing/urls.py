app_name = "preprocessing"
urlpatterns: list = []
