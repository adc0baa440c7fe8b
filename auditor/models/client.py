"""An async client for any OpenAI-compatible endpoint."""

import asyncio
import json
import random
import ssl
import time
from dataclasses import replace
from urllib.parse import quote

import httpx

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.version import __version__
from auditor.models.budget import Budget
from auditor.models.faults import Fault
from auditor.models.masking import Mask, secrets_in
from auditor.models.options import Body, EndpointOptions
from auditor.models.providers import Offer, pin_holds, read_offers
from auditor.models.reply import Reply, clean, parse_body, read_reply
from auditor.models.services import ANTHROPIC, OLLAMA, OPENROUTER
from auditor.models.tokens import cut_prompt
from auditor.results.calls import StopReason

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30.0
_CONNECT_SECONDS = 10.0
_LONGEST_MESSAGE = 400


class Client:
    """Use as `async with`. The caller bounds concurrency; the budget bounds calls and cost."""

    def __init__(self, options: EndpointOptions, budget: Budget) -> None:
        self._options = options
        self._budget = budget
        self._endpoint = options.endpoint
        key = self._endpoint.read_key()
        self._masked = Mask([key or "", *secrets_in(options.extra_body)], self._endpoint.query)
        self._headers = {"Content-Type": "application/json", "User-Agent": f"auditor/{__version__}"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"
        if self._endpoint.service is OPENROUTER or options.pins:
            self._headers["X-OpenRouter-Metadata"] = "enabled"
        self._offers: dict[str, asyncio.Task[list[Offer] | None]] = {}
        self._quiet_until: dict[str, float] = {}
        try:
            self._chat_url = httpx.URL(self._endpoint.chat_url)
            # Loading certificates is slow, so it happens once; a plain-HTTP endpoint needs none.
            secure = self._chat_url.scheme == "https"
            self._tls = httpx.create_ssl_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            self._sessions: list[httpx.AsyncClient] = []
            self._idle = [self._new_session()]
        except (httpx.InvalidURL, ValueError, ImportError, OSError) as error:
            problem = self._masked(str(error))
            raise AuditError(f"cannot call {self._endpoint.base_url} with this address or proxy: {problem}") from None

    async def __aenter__(self) -> "Client":
        return self

    async def __aexit__(self, *_: object) -> None:
        for session in self._sessions:
            await session.aclose()

    async def complete(self, body: Body) -> Reply | None:
        """One answer, retried as needed. None when the budget allowed no attempt."""
        model, content = body["model"], json.dumps(body).encode()
        reply, cost = None, None
        for attempt in range(self._options.retries + 1):
            while (quiet := self._quiet_until.get(model, 0.0) - time.monotonic()) > 0 and not self._budget.stop:
                await self._budget.pause(quiet)
            if not await self._budget.admit(model):
                return reply
            reply = await self._attempt(model, content)
            self._budget.settle(model, reply.cost, answered=not (reply.fault or reply.blocked))
            cost = cost if reply.cost is None else (cost or 0.0) + reply.cost
            reply.cost, reply.attempts = cost, attempt + 1
            if reply.fault is None or not reply.fault.retry or attempt == self._options.retries:
                break
            await self._back_off(model, reply.fault, attempt)
        assert reply is not None
        if reply.fault is None and reply.text is not None:
            self._check_prompt(body, reply)
            await self._check_pin(model, reply)
        if reply.fault and reply.fault.stop:
            self._budget.halt(reply.fault.stop, f"{model}: {reply.fault}")
        return reply

    async def offers(self, model: str) -> list[Offer] | None:
        """The providers that serve a model, or None when the endpoint lists none. Fetched once."""
        if model not in self._offers:
            self._offers[model] = asyncio.create_task(self._fetch_offers(model))
        return await self._offers[model]

    async def _fetch_offers(self, model: str) -> list[Offer] | None:
        url = httpx.URL(self._endpoint.url(f"/models/{quote(model.partition(':')[0])}/endpoints"))
        try:
            status, _, text = await self._send("GET", url, None)
        except (httpx.HTTPError, TimeoutError):
            return None
        return read_offers(parse_body(text)) if status == 200 else None

    async def _attempt(self, model: str, content: bytes) -> Reply:
        started = time.monotonic()
        try:
            status, headers, text = await self._send("POST", self._chat_url, content)
            reply = read_reply(status, headers, text, self._endpoint.service is ANTHROPIC)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            message = f"cannot reach {self._endpoint.base_url}: {str(error) or 'timed out'}"
            reply = Reply(fault=Fault(message, retry=True, stop=StopReason.UNREACHABLE))
        except TimeoutError:
            reply = Reply(fault=Fault(f"no complete reply within --timeout {self._options.timeout:g} s", retry=True))
        except (httpx.HTTPError, OSError) as error:
            reply = Reply(fault=Fault(f"the exchange broke off: {str(error) or type(error).__name__}", retry=True))
        reply.seconds = round(time.monotonic() - started, 3)
        if reply.fault:
            message = clean(self._masked(reply.fault.message)[:_LONGEST_MESSAGE]) or ""
            reply.fault = replace(reply.fault, message=message)
        if reply.blocked:
            reply.blocked = clean(self._masked(reply.blocked)[:_LONGEST_MESSAGE])
        price = self._options.price(model)
        if reply.cost is None and price and reply.prompt_tokens is not None:
            reply.cost = price.of(reply.prompt_tokens, reply.completion_tokens or 0)
        return reply

    async def _send(self, method: str, url: httpx.URL, content: bytes | None) -> tuple[int, httpx.Headers, str]:
        # A session for each call in flight: one shared pool rescans all its connections on every request.
        session = self._idle.pop() if self._idle else self._new_session()
        try:
            # One deadline for the whole exchange, since keep-alive bytes defeat a read timeout.
            async with asyncio.timeout(self._options.timeout), session.stream(method, url, content=content) as response:
                data = bytearray()
                async for chunk in response.aiter_bytes():
                    data += chunk
                    if len(data) > limits.REPLY_BYTES:
                        raise httpx.ReadError(f"the reply passed the limit of {limits.REPLY_BYTES // limits.MIB} MiB")
            return response.status_code, response.headers, self._masked(data.decode("utf-8-sig", errors="replace"))
        finally:
            self._idle.append(session)

    def _new_session(self) -> httpx.AsyncClient:
        session = httpx.AsyncClient(
            headers=self._headers,
            verify=self._tls,
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            follow_redirects=False,
            trust_env=not self._endpoint.is_loopback,  # A proxy would call its own loopback.
        )
        self._sessions.append(session)
        return session

    async def _back_off(self, model: str, fault: Fault, attempt: int) -> None:
        if fault.wait is not None:  # The server's wish binds every call to this model, not only this one.
            self._quiet_until[model] = max(self._quiet_until.get(model, 0.0), time.monotonic() + fault.wait)
        else:
            longest = min(FIRST_BACKOFF_SECONDS * 2 ** min(attempt, 16), _LONGEST_BACKOFF_SECONDS)
            await self._budget.pause(longest * random.uniform(0.5, 1.0))

    def _check_prompt(self, body: Body, reply: Reply) -> None:
        if self._endpoint.service.hosted:  # These refuse a prompt that is too long.
            return
        is_ollama = self._endpoint.service is OLLAMA or reply.system_fingerprint == "fp_ollama"
        if cause := cut_prompt(body["messages"], reply.prompt_tokens, self._options.context_window, is_ollama):
            reply.truncated, reply.truncation = "prompt", f"{cause}; raise the server's context length"

    async def _check_pin(self, model: str, reply: Reply) -> None:
        pin, answered = self._options.pin(model), reply.provider
        if not pin or not answered or pin_holds(pin, answered):
            return
        with self._budget.held():  # Nothing more is bought while the pin is in doubt.
            offers = await self.offers(model)
        if not pin_holds(pin, answered, offers or ()):
            reply.fault = Fault(
                f"pinned to provider '{pin}', but '{answered}' answered", stop=StopReason.PROVIDER_MISMATCH
            )
