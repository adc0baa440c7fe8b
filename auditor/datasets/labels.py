from auditor.answers.boolean import LABEL_WORDS, label_spellings, label_word

__all__ = ["LABEL_WORDS", "label_spellings", "label_word"]
