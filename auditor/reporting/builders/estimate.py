"""`audit judge estimate` and `audit judge sample`."""

from auditor.core.errors import counted
from auditor.reporting.blocks import Conclusion, Headline, Paragraph, Report
from auditor.reporting.build import builder
from auditor.reporting.figures import DIAMOND, HOLLOW, SOLID, Plotted, plot
from auditor.results.estimate import EstimateOutput, SampleOutput


@builder.register
def estimate(result: EstimateOutput) -> Report:
    estimates = result.estimates
    rows = (
        Plotted(one.group, [one.judge_rate, one.weighted_sample or one.sample_rate, one.corrected], one.name)
        for one in estimates
    )
    series = {"grader alone": HOLLOW, "sample alone": DIAMOND, "corrected": SOLID}
    several = len(estimates) > 1
    blocks = [
        plot(f"Rate of {' or '.join(estimates[0].positive)}", series, rows),
        Headline(
            f"{counted(len(estimates), 'rate')} corrected with reference labels."
            if several
            else estimates[0].conclusion
        ),
        *(Conclusion(f"{one.name}, {one.group}: {one.conclusion}") for one in estimates if several),
        Conclusion(result.assumption),
    ]
    return Report("Corrected rate", blocks, result.path, {"Grades": result.path})


@builder.register
def sample(result: SampleOutput) -> Report:
    hidden = counted(len(result.hidden), "column")
    apart = f"Each {result.by} was sampled on its own, and the column 'sampled_by' says so: keep it."
    blocks = [
        Headline(f"Wrote {result.count} of {counted(result.of, 'row')} to {result.out}."),
        Paragraph(f"Hid {hidden}." if result.hidden else "No column was hidden; hide a grader's labels with --hide."),
        Paragraph(f"Fill in '{result.column}', then give the file to `audit judge estimate` as --reference-file."),
        Paragraph(apart) if result.by else None,
    ]
    return Report("Sample", blocks, result.out)
