import ipaddress
import socket
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.accounts.first_sign_in import issue_first_passwords
from qizhongjixie.environment import DEMO_LANGUAGES
from qizhongjixie.jobs.supervisor import EMBEDDED_WORKERS, supervised_workers
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.management.stop_signals import on_stop
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say

DEFAULT_PORT = 8000
LARGEST_REQUEST_BYTES = 1 << 30
EVERY_ADDRESS = {"0.0.0.0", "::"}


class Command(SiteCommand):
    help = gettext_lazy("Serve the site. Without REDIS_URL it runs its own workers.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help=_("address to listen on; 0.0.0.0 opens it to the network")
        )
        parser.add_argument(
            "--port", type=int, help=_("default: %(port)s, or a free port if that is taken") % {"port": DEFAULT_PORT}
        )
        parser.add_argument(
            "--demo",
            nargs="?",
            const=True,
            choices=DEMO_LANGUAGES,
            help=_("serve a simulated fleet, from a folder of its own, with names in this language or the system's"),
        )

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        from qizhongjixie.server.waitress_loop import Server

        if options["demo"] and not settings.DEMO:
            raise Refusal(Message("Write the option in full: --demo."))
        self.check()
        listener = _listen(host, port)
        if settings.DEMO:
            call_command("load_demo")
        names = _names_for(host)
        settings.ALLOWED_HOSTS += names
        server = Server(
            get_wsgi_application(),
            listener,
            max_request_body_size=LARGEST_REQUEST_BYTES,
            ident="qizhongjixie",
            **_proxy_options(),
        )
        with on_stop(lambda _signal: server.stop()), ExitStack() as stack:
            if not settings.REDIS_URL:
                stack.enter_context(supervised_workers(EMBEDDED_WORKERS))
            address, port = listener.getsockname()[:2]
            if not settings.TLS_PROXY and not ipaddress.ip_address(address).is_loopback:
                self.tell(Message("Without TLS, passwords and records cross the network unencrypted."))
            self._announce(_addresses(names, port))
            server.run()
        # After the workers have gone, so that the changes which waited behind their job are stored.
        server.finish()

    def _announce(self, addresses: list[str]) -> None:
        lines = [
            *(Message("Open %(address)s", address=address) for address in addresses),
            *(
                Message("Sign in as %(name)s with the password %(password)s", name=name, password=password)
                for name, password in issue_first_passwords().items()
            ),
            Message("The data folder is %(folder)s. Press Ctrl+C to stop.", folder=settings.DATA_DIR),
        ]
        self.stdout.write("\n".join(say(line) for line in lines))
        self.stdout.flush()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0)
        raise Refusal(
            Message("Cannot listen on %(host)s, port %(port)s: %(cause)s", host=host, port=port, cause=error)
        ) from None


def _names_for(host: str) -> list[str]:
    """The names that a browser may use for this machine. Any other needs QZJX_ALLOWED_HOSTS."""
    if host not in EVERY_ADDRESS:
        return [_as_in_url(host)]
    from ifaddr import get_adapters

    own = [each.ip for adapter in get_adapters() for each in adapter.ips if each.is_IPv6 == (":" in host)]
    addresses = [ipaddress.ip_address(each if isinstance(each, str) else each[0]) for each in own]
    reachable = [_as_in_url(str(each)) for each in addresses if not (each.is_loopback or each.is_link_local)]
    return [*reachable, socket.gethostname()]


def _addresses(names: list[str], port: int | None) -> list[str]:
    given = [name for name in settings.NETWORK_NAMES if name[0] not in ".*"]
    if settings.TLS_PROXY and given:
        return [f"https://{name}/" for name in given]
    return [f"http://{name}:{port}/" for name in names]


def _proxy_options() -> dict[str, Any]:
    if not settings.TLS_PROXY:
        return {}
    return {"trusted_proxy": settings.TLS_PROXY, "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}


def _as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
