"""The kinds of answer that a dataset can hold. Each is one module, which names its instance `ANSWER_TYPE`."""
