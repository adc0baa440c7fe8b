"""Subjects that are named as code names them, and not by a path."""

from auditor.languages.registry import all_languages
from auditor.subjects.patterns import Pattern, SubjectMap, written_patterns


def subject_patterns(subject: str | None, subjects: SubjectMap) -> tuple[Pattern, ...]:
    """`app.db` may be a file's name, or a module's."""
    patterns = written_patterns(subject, subjects)
    if subject is None or subject in subjects:
        return patterns
    paths = (path for language in all_languages().values() for path in language.module_paths(patterns[0].path))
    return (*patterns, *(patterns[0]._replace(path=path) for path in paths))
