"""What `audit judge sample` and `audit judge estimate` report."""

from auditor.results.base import Output, Part
from auditor.results.rates import Rate
from auditor.results.spread import with_fields_of


class SampleOutput(Output, tag="judge sample", kw_only=True):
    path: str
    count: int
    of: int
    seed: int
    key: list[str]
    hidden: list[str]
    # The empty column, for people to fill in.
    column: str
    by: str | None
    out: str


class CorrectedRate(Part):
    rate: float
    low: float
    high: float
    # How much the grader's labels count, from 0 to 1.
    weight: float


class RateEstimate(Part, kw_only=True):
    """One judge column, over one group of rows."""

    name: str
    group: str
    positive: list[str]
    n: int
    labelled: int
    no_grade: int
    judge_rate: Rate
    sample_rate: Rate
    # None without a reference label.
    corrected: CorrectedRate | None
    conclusion: str
    # With strata, `sample_rate` counts the sheet as it is, and this weighs each stratum by its size.
    weighted_sample: CorrectedRate | None = None


class EstimateOutput(Output, tag="judge estimate", kw_only=True):
    path: str
    by: str | None
    estimates: list[RateEstimate]
    warnings: list[str]
    assumption: str
    # The column whose groups were sampled separately.
    strata: str | None = None


SoleEstimateOutput = with_fields_of(EstimateOutput, RateEstimate)
