"""Is the model reachable, does the pin hold, who serves it, and do repeats agree?"""

from collections import Counter
from collections.abc import Sequence

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Claim
from auditor.experiments.prompt import VERDICT_SCHEMA, StandardPrompt
from auditor.models.budget import Budget
from auditor.models.client import Client
from auditor.models.loop import run_to_end
from auditor.models.options import Body, EndpointOptions, for_repeat
from auditor.models.providers import Offer
from auditor.models.reply import Reply
from auditor.models.verdict import parse_verdict
from auditor.results.calls import StopReason
from auditor.results.probe import Aspect, ListedProvider, ProbedModel, ProbeOutput, ProbeStep

# A close call, since an obvious one would hide a backend that varies.
_CLAIM = Claim("probe", "The file report.py uses pathlib")
_EVIDENCE = "report.py\n1 from pathlib import Path\n2\n3 def title(path: Path) -> str:\n4     return str(path)"
_NOT_PARAMETERS = ("model", "messages", "provider", "plugins")


def probe(options: EndpointOptions, repeats: int = 3) -> ProbeOutput:
    if not options.models:
        raise AuditError("name a model with --model")
    if repeats < 1:
        raise AuditError("--repeats must be at least 1")
    warnings = options.check(options.models)
    models = run_to_end(_probe_all(options, repeats))
    return ProbeOutput(
        ok=all(model.ok for model in models), settings=options.settings(), models=models, warnings=warnings
    )


async def _probe_all(options: EndpointOptions, repeats: int) -> list[ProbedModel]:
    results, calls, cost = [], 0, 0.0
    for model in options.models:
        # A budget for each model, so that one model's fault does not hide the state of the others.
        budget = Budget(options.max_calls and options.max_calls - calls, options.max_cost and options.max_cost - cost)
        body = {**options.parameters(model, VERDICT_SCHEMA), "messages": StandardPrompt().messages(_CLAIM, _EVIDENCE)}
        replies: list[Reply] = []
        async with Client(options, budget) as client:
            offers = await client.offers(model) if options.endpoint.service.routes_to_providers else None
            while len(replies) < repeats and (reply := await client.complete(for_repeat(body, len(replies)))):
                replies.append(reply)
                if reply.fault or reply.blocked:
                    break
        calls, cost = calls + budget.calls, cost + (budget.cost or 0.0)
        results.append(_describe(model, options.pin(model), body, replies, offers, budget))
    return results


def _describe(
    model: str, pin: str | None, body: Body, replies: Sequence[Reply], offers: list[Offer] | None, budget: Budget
) -> ProbedModel:
    answers = [reply for reply in replies if reply.text is not None]
    providers = Counter(reply.provider for reply in answers if reply.provider)
    verdicts = [None if reply.truncated or reply.blocked else parse_verdict(reply.text) for reply in answers]
    checks = [_reachable(replies, answers, budget)]
    if pin:
        checks.append(_pin(pin, replies, offers))
    if offers or providers:
        checks.append(_providers(pin, body, providers, offers or []))
    if answers:
        checks += [_verdict(answers, verdicts), _repeats(answers, verdicts)]
    outcome = {check.name: check.ok for check in checks}
    return ProbedModel(
        model=model,
        ok=False not in outcome.values(),
        reachable=bool(answers),
        pin=pin,
        pin_holds=outcome.get(Aspect.PIN),
        repeats_agree=outcome.get(Aspect.REPEATS),
        answered_by=dict(providers),
        providers=None if offers is None else [ListedProvider(*offer) for offer in offers],
        served_models=sorted({reply.served_model for reply in answers if reply.served_model}),
        system_fingerprints=sorted({reply.system_fingerprint for reply in answers if reply.system_fingerprint}),
        verdicts=list(verdicts),
        replies=[reply.text for reply in answers],
        calls=budget.calls,
        cost=budget.cost,
        checks=checks,
    )


def _reachable(replies: Sequence[Reply], answers: Sequence[Reply], budget: Budget) -> ProbeStep:
    if not replies:
        return ProbeStep(
            Aspect.REACHABLE, False, f"Not asked: {budget.stop.message if budget.stop else 'no call was made'}."
        )
    if replies[-1].text is None:
        return ProbeStep(Aspect.REACHABLE, False, str(replies[-1].fault or replies[-1].blocked))
    seconds = sum(reply.seconds for reply in answers) / len(answers)
    served = answers[0].served_model
    return ProbeStep(
        Aspect.REACHABLE, True, f"Answered{f' as {served}' if served else ''}, in {seconds:.2f} s on average."
    )


def _pin(pin: str, replies: Sequence[Reply], offers: list[Offer] | None) -> ProbeStep:
    fault = replies[-1].fault if replies else None
    if fault and fault.stop is StopReason.PROVIDER_MISMATCH:
        return ProbeStep(Aspect.PIN, False, f"The pin does not hold: {fault}.")
    answers = [reply for reply in replies if not reply.fault]
    if not answers:
        unlisted = offers is not None and not any(offer.is_pinned_by(pin) for offer in offers)
        return ProbeStep(
            Aspect.PIN, False, f"'{pin}' {'is not listed for this model' if unlisted else 'gave no answer'}."
        )
    if not all(reply.provider for reply in answers):
        return ProbeStep(
            Aspect.PIN, False, f"The replies do not name their provider, so the pin to '{pin}' is unverified."
        )
    return ProbeStep(Aspect.PIN, True, f"'{pin}' gave {len(answers)} of {len(answers)} answers.")


def _providers(pin: str | None, body: Body, answered: Counter[str], offers: Sequence[Offer]) -> ProbeStep:
    sentences = [f"Answered by {', '.join(answered)}."] if answered else []
    if offers:
        sentences.append(f"Listed: {abridge([offer.slug or offer.name or '?' for offer in offers], 30)}.")
    if not pin and max(len(offers), len(answered)) > 1:
        sentences.append("Choose one with --pin-provider.")
    for offer in offers:
        if offer.parameters is not None and (not pin or offer.is_pinned_by(pin)):
            ignored = [name for name in body if name not in (*_NOT_PARAMETERS, *offer.parameters)]
            sentences += [f"{offer.slug or offer.name} ignores {', '.join(ignored)}."] if ignored else []
    return ProbeStep(Aspect.PROVIDERS, None, " ".join(sentences))


def _verdict(answers: Sequence[Reply], verdicts: Sequence[str | None]) -> ProbeStep:
    for reply, verdict in zip(answers, verdicts, strict=True):
        if verdict is None:
            advice = f"{reply.text!r:.80} holds no verdict; try --json-mode schema"
            return ProbeStep(Aspect.VERDICT, False, f"Unusable reply: {reply.blocked or reply.truncation or advice}.")
    return ProbeStep(Aspect.VERDICT, True, "Every reply holds a verdict.")


def _repeats(answers: Sequence[Reply], verdicts: Sequence[str | None]) -> ProbeStep:
    if len(answers) < 2:
        return ProbeStep(Aspect.REPEATS, None, "One answer cannot show whether repeats agree.")
    wordings = len({reply.text for reply in answers})
    if len(set(verdicts)) > 1:
        seen = ", ".join(verdict or "no verdict" for verdict in verdicts)
        return ProbeStep(
            Aspect.REPEATS, False, f"Repeats disagree ({seen}); measure the flip rate with audit run --repeats."
        )
    if wordings == 1:
        return ProbeStep(Aspect.REPEATS, True, f"{len(answers)} repeats gave the same reply.")
    if verdicts[0] is None:
        return ProbeStep(
            Aspect.REPEATS, None, f"{len(answers)} repeats gave {wordings} different replies and no verdict."
        )
    return ProbeStep(
        Aspect.REPEATS, True, f"{len(answers)} repeats gave the same verdict, in {counted(wordings, 'wording')}."
    )
