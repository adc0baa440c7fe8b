"""Where requests go, and which key goes with them."""

import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from auditor.core.errors import AuditError
from auditor.models.services import GENERIC, OLLAMA, SERVICES, Service

_CHAT_PATH = "/chat/completions"
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Endpoint:
    service: Service
    # Without the query, which may hold a secret and is therefore never stored or shown.
    base_url: str
    query: str = ""
    # The name of the environment variable, never its value.
    key_variable: str | None = None

    @property
    def chat_url(self) -> str:
        return self.url(_CHAT_PATH)

    def url(self, path: str) -> str:
        return self.base_url + path + (f"?{self.query}" if self.query else "")

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def read_key(self) -> str | None:
        if self.key_variable is None:
            return None
        key = os.environ.get(self.key_variable, "").strip()
        if not key:
            if self.key_variable != self.key_variable.upper():  # Most likely the key itself.
                raise AuditError("--api-key-env names no environment variable that is set; give its name, not the key")
            raise AuditError(f"set the environment variable {self.key_variable} to your key for {self.base_url}")
        if not (key.isascii() and key.isprintable()):
            raise AuditError(f"the key in {self.key_variable} holds a line break or a character that is not ASCII")
        return key


def resolve_endpoint(base_url: str | None, service_name: str | None, key_variable: str | None = None) -> Endpoint:
    """A preset's key is used only at the preset's own address. Anywhere else, the user names the variable."""
    named = SERVICES[service_name] if service_name else None
    address = base_url or (named.base_url if named else None)
    if not address:
        raise AuditError("say where the model is served, with --base-url URL or --service NAME")
    parts = _split(address.strip())
    service = named or _recognise(parts)
    if key_variable is None and service.base_url and _origin(parts) == _origin(urlsplit(service.base_url)):
        key_variable = service.key_variable
    path = parts.path.rstrip("/").removesuffix(_CHAT_PATH)
    if not path and service.base_url:
        path = urlsplit(service.base_url).path
    return Endpoint(service, f"{parts.scheme}://{parts.netloc.lower()}{path}", parts.query, key_variable)


def _split(address: str) -> SplitResult:
    try:
        parts = urlsplit(address)
        sound = parts.scheme in _DEFAULT_PORTS and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if not sound or " " in address or not address.isprintable():
        raise AuditError("--base-url must be an http or https address, such as http://127.0.0.1:11434/v1")
    if "@" in parts.netloc:
        raise AuditError("--base-url must not hold a user name or password; name the key with --api-key-env")
    return parts


def _origin(parts: SplitResult) -> tuple[str, str | None, int]:
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]


def _recognise(parts: SplitResult) -> Service:
    for service in SERVICES.values():
        if service.hosted and _origin(parts) == _origin(urlsplit(service.base_url or "")):
            return service
    # The other local servers share their default ports with every development server.
    return OLLAMA if parts.port == urlsplit(OLLAMA.base_url or "").port else GENERIC
