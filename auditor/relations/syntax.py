from auditor.relations.matches import RELATION

matches = RELATION.check
