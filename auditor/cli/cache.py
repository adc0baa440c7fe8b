import click

from auditor.cli.options import format_option
from auditor.cli.output import emit
from auditor.files.cache_folder import cache_folder
from auditor.languages.cache import OutlineCache
from auditor.results.cache import CacheOutput


@click.group("cache")
def command() -> None:
    """Show or empty the cache of source outlines and answers. AUDIT_CACHE_DIR moves it."""


@command.command("info")
@format_option()
def info(output_format: str) -> None:
    """Show where the cache is, and its size."""
    _show(OutlineCache(cache_folder()), output_format)


@command.command("clear")
@format_option()
def clear(output_format: str) -> None:
    """Empty the cache."""
    cache = OutlineCache(cache_folder())
    cache.clear()
    _show(cache, output_format)


def _show(cache: OutlineCache, output_format: str) -> None:
    entries, size = cache.usage()
    emit(CacheOutput(path=str(cache.folder), entries=entries, bytes=size, limit=cache.limit), output_format)
