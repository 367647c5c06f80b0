"""Settings. With no environment variables the site is embedded: SQLite, its own workers, and loopback only."""

from datetime import timedelta
from pathlib import Path

from qizhongjixie import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = environment.data_folder()

# Simulated records must never reach a real database, whatever else the environment says.
DEMO = environment.is_demo()
DATABASE_URL = "" if DEMO else environment.text("DATABASE_URL")
REDIS_URL = "" if DEMO else environment.redis_url()

DEBUG = False
SECRET_KEY = environment.text("QZJX_SECRET_KEY") or environment.secret_key(DATA_DIR)
NETWORK_NAMES = environment.allowed_hosts()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *NETWORK_NAMES]

# The address of the proxy that provides TLS. `serve` believes its word, and no one else's, on who is calling and how.
TLS_PROXY = environment.tls_proxy()
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = bool(TLS_PROXY)
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if TLS_PROXY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = bool(TLS_PROXY)
# A site that answers only on loopback has no traffic for TLS to protect. Once it has a name, these warnings are real.
_TLS_WARNINGS = ["security.W004", "security.W008", "security.W012", "security.W016"]
# W021 asks for a place on the browsers' public HSTS list, which is no place for an intranet's name.
SILENCED_SYSTEM_CHECKS = ["security.W021", *([] if NETWORK_NAMES else _TLS_WARNINGS)]

INSTALLED_APPS = [
    "qizhongjixie",
    "qizhongjixie.accounts",
    "qizhongjixie.jobs",
    "inspections",
    "inspections.uploads",
    "inspections.catalogue",
    "inspections.measurements",
    "inspections.groups",
    "inspections.search",
    "inspections.brakelogs",
    "mining.preprocessing",
    "mining.associations",
    "mining.trees",
    "mining.brakes",
    "mining.fleet",
    "mining.reliability",
    "mining.wear",
    "mining.signals",
    "mining.analysis",
    "mining.documents",
    "mining.letters",
    "mining.demo",
    "mining.papers",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "qizhongjixie.server.responses.HostingMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "qizhongjixie.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "qizhongjixie.middleware.BusyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "qizhongjixie.accounts.access.AccessMiddleware",
    "qizhongjixie.middleware.RefusalMiddleware",
    "mining.analysis.middleware.ReplacedAnalysisMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "qizhongjixie.urls"
FORM_RENDERER = "qizhongjixie.pages.forms.BootstrapRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "qizhongjixie.pages.templating",
                "qizhongjixie.pages.list_tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "qizhongjixie.pages.navigation.site_context",
            ],
        },
    }
]

DATABASES = {
    "default": environment.mysql_database(DATABASE_URL)
    if DATABASE_URL
    else environment.sqlite_database(DATA_DIR / "qizhongjixie.sqlite3")
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    # Beside a database server the files live in it too, so that workers on other hosts need no shared folder.
    "default": {"BACKEND": f"qizhongjixie.files.storage.{'DatabaseStorage' if DATABASE_URL else 'FolderStorage'}"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 2000}},
    "jobs": {"BACKEND": "qizhongjixie.jobs.cache.ProgressCache", "LOCATION": DATA_DIR / "progress"},
}
DATA_UPLOAD_MAX_NUMBER_FILES = 500
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together: an office shares one address, and a name alone would let anyone lock its owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "qizhongjixie.accounts.throttle.throttled_name"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "accounts:login"
# Browsers share cookies between the ports of one host, where the demo may run beside the real site.
SESSION_COOKIE_NAME = "qzjx_demo_session" if DEMO else "qzjx_session"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_CODE = environment.language()
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [DATA_DIR / "locale"]
FORMAT_MODULE_PATH = "qizhongjixie.formats"
TIME_ZONE = environment.time_zone()

# A job whose heartbeat is older than the lease is taken over. On SQLite a long write holds up every heartbeat, and
# dead workers are noticed at once by their slot, so the lease is long there.
JOB_LEASE_SECONDS = environment.seconds("QZJX_JOB_LEASE_SECONDS", 60 if DATABASE_URL else 900)
JOB_HEARTBEAT_SECONDS = min(1.0, JOB_LEASE_SECONDS / 4)
JOB_MAX_ATTEMPTS = 3
# How long the records must have stayed as they are before the whole fleet is analysed again.
ANALYSIS_DELAY_SECONDS = environment.seconds("QZJX_ANALYSIS_DELAY_SECONDS", 5)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "qizhongjixie.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["qizhongjixie.api.permissions.HasAbility"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": environment.rate("QZJX_API_RATE", "1200/minute")},
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["qizhongjixie.api.parsing.StorableJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["qizhongjixie.api.filtering.FilterBackend"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "qizhongjixie.api.paging.KeyPagination",
    "DEFAULT_SCHEMA_CLASS": "qizhongjixie.api.schema.SchemaWithErrors",
    "EXCEPTION_HANDLER": "qizhongjixie.api.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "qizhongjixie",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    # Choices stand where they are used: many fields are called status, and their lists would each need a name.
    "POSTPROCESSING_HOOKS": [],
    "COMPONENT_SPLIT_REQUEST": True,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
