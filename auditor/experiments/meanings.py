"""What each arm shows a model, for a reader who has not run the experiment."""

# From the least evidence to the most, which is their order in a plot.
ARM_MEANINGS = {
    "none": "The claim alone, with no evidence.",
    "anchors": "The names of the files, and the word that the claim is about. No source code.",
    "file": "Lines of the source file around that word, and the names of its neighbours.",
    "graph": "What the file defines, imports and calls, and the names of its neighbours. No lines of code.",
    "file+graph": "The evidence of both `file` and `graph`.",
    "graph+git": "The evidence of `graph`, and the commits that touched the file.",
    "head-only": "The names that the code holds now.",
    "duo": "The names that the code holds now, and those that it has ever held.",
    "standard": "The whole item: its passage, question and choices.",
    "choices-only": "The choices without the question or passage. Above chance, they give the key away.",
    "no-passage": "The item without its passage. It shows how much can be answered unread.",
    "shuffled": "The whole item, with its choices in another order. A lower score means that position matters.",
}
