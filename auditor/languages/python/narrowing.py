"""A file without the functions that have no bearing on one name. LibCST's cost is in proportion to what it reads."""

from auditor.languages import outline as o
from auditor.languages.source import SourceFile


def narrowed(file: SourceFile, word: str) -> SourceFile:
    """Every line keeps its number. A function that never spells a name can neither read it nor bind it."""
    references = list(file.index.references(word))
    import_lines = {each.import_line for each in references}
    words = {word, *((each.written or each.name).partition(".")[0] for each in references)}
    words |= {
        each.alias or each.name or each.module.partition(".")[0]
        for each in file.index.imports
        if each.line in import_lines
    }
    needed = {line for each in words - {""} for line in file.word_lines(each)}
    needed |= {each.line for each in references}
    lines = list(file.lines)
    for definition in file.index.outer_definitions:
        span = range(definition.first, definition.last + 1)
        if (
            definition.kind == "function"
            and definition.placement in (o.TOP_LEVEL, o.IN_CLASS)
            and needed.isdisjoint(span)
        ):
            first = lines[span[0] - 1]
            lines[span[0] - 1 : span[-1]] = [
                first[: len(first) - len(first.lstrip())] + "pass",
                *[""] * (len(span) - 1),
            ]
    return file.with_text("\n".join(lines))
