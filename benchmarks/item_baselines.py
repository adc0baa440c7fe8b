"""What one would write in place of `validate` on items: `shortcuts FILE`, or `overlap FILE OTHER FOUND`."""

import json
import re
import sys
from pathlib import Path


def _read(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def shortcuts(path: str) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline

    pairs = [(text, at == item["answer"]) for item in _read(path) for at, text in enumerate(item["choices"])]
    print(cross_val_score(make_pipeline(TfidfVectorizer(), LogisticRegression()), *zip(*pairs, strict=True), cv=5))


def overlap(path: str, other: str, found: str) -> None:
    from datasketch import MinHash, MinHashLSH

    def signatures(name: str) -> list[MinHash]:
        texts = (" ".join([item["question"], *sorted(item["choices"])]).lower() for item in _read(name))
        words = (re.findall(r"\w+", text) for text in texts)
        return MinHash.bulk({f"{a} {b}".encode() for a, b in zip(own, own[1:])} for own in words)  # noqa: B905, RUF007

    index = MinHashLSH(threshold=0.7)
    with index.insertion_session() as session:
        for row, signature in enumerate(signatures(other)):
            session.insert(row, signature)
    Path(found).write_text(json.dumps([row for row, each in enumerate(signatures(path)) if index.query(each)]))


if __name__ == "__main__":
    {"shortcuts": shortcuts, "overlap": overlap}[sys.argv[1]](*sys.argv[2:])
