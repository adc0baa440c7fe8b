"""What differs between the services that speak OpenAI's chat protocol."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Service:
    name: str
    base_url: str | None = None
    # Set for hosted services, whose key is sent to their own address only.
    key_variable: str | None = None
    token_limit_parameter: str = "max_tokens"
    highest_temperature: float = 2.0
    # False where current models refuse one. It is then sent only when the user raises it.
    takes_temperature: bool = True
    # Parameters that the service accepts and does nothing with.
    ignores: tuple[str, ...] = ()
    routes_to_providers: bool = False
    reports_cost: bool = False

    @property
    def hosted(self) -> bool:
        return self.key_variable is not None


# An endpoint that we know nothing about may be a gateway, with providers and prices.
GENERIC = Service("generic", routes_to_providers=True, reports_cost=True)
OPENROUTER = Service(
    "openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", routes_to_providers=True, reports_cost=True
)
OPENAI = Service("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "max_completion_tokens")
ANTHROPIC = Service(
    "anthropic",
    "https://api.anthropic.com/v1",
    "ANTHROPIC_API_KEY",
    highest_temperature=1.0,
    takes_temperature=False,
    ignores=("seed", "response_format", "reasoning_effort"),
)
OLLAMA = Service("ollama", "http://127.0.0.1:11434/v1")
LLAMA_CPP = Service("llama.cpp", "http://127.0.0.1:8080/v1")
VLLM = Service("vllm", "http://127.0.0.1:8000/v1")

SERVICES = {service.name: service for service in (OPENROUTER, OPENAI, ANTHROPIC, OLLAMA, LLAMA_CPP, VLLM, GENERIC)}
