// The words that changed most, with when and how surely.
MATCH (w:Word {study: $study})
WHERE w.verdict = 'changed'
RETURN w.text AS word, w.score AS score, w.q AS q, w.changed_at AS changed_at, w.shape AS shape
ORDER BY score DESC, word
LIMIT $top
