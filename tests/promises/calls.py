"""Runs a command line of `commands.yaml` in a folder that holds the demo and `inputs/`."""

import shlex

from tests.support.server import ScriptedServer, verdict


def call(audit, command, exit_code):
    """The JSON that the command prints. `{model}` is a scripted server on loopback."""
    with ScriptedServer(_reply) as server:
        model = f"--base-url {server.url} --model scripted"
        words = shlex.split(command.format(model=model, repo="--repo audit-demo/repo"))
        return audit.error(*words) if exit_code == 2 else audit.json(*words, exit_code=exit_code)


def key_paths(value, above=""):
    """Every key as a dotted path. The entries of a list stand at the list's own path."""
    if isinstance(value, list):
        return {path for entry in value for path in key_paths(entry, above)}
    members = value.items() if isinstance(value, dict) else ()
    return {path for key, member in members for path in (above + key, *key_paths(member, f"{above}{key}."))}


def _reply(request):
    if "hallucinated_refusal" in request.prompt:
        return verdict("refusal")
    return verdict("true") if '"verdict"' in request.prompt else "I'm sorry, but I can't help with that."
