// Core words by the ratio of their strongest TISS link to their weakest (Eger & Mehler, Table 2).
// $weight is 'corrected' or 'raw'. The order follows the ratio's lower bound, so that a noisy link does not lead.
// A word whose weakest link is surely zero or less has no ratio, and comes first.
MATCH (w:Word {study: $study})-[:HAS_STATE]->(:State)-[e:SELF_SIMILAR]->(:State)
WHERE w.core
WITH w,
     CASE $weight WHEN 'raw' THEN e.raw ELSE e.corrected END AS link,
     CASE $weight WHEN 'raw' THEN e.raw ELSE e.corrected_high END AS high
WHERE link IS NOT NULL
WITH w, min(link) AS min_link, max(link) AS max_link, min(high) AS min_high
MATCH (w)-[:HAS_STATE]->(a:State)-[e:SELF_SIMILAR]->(b:State)
WHERE CASE $weight WHEN 'raw' THEN e.raw ELSE e.corrected END = min_link
WITH w.text AS word, min_link, max_link, min_high, min(a.period * 100000 + b.period) AS pair
MATCH (earlier:Period {study: $study}), (later:Period {study: $study})
WHERE earlier.ordinal = pair / 100000 AND later.ordinal = pair % 100000
RETURN word, CASE WHEN min_link > 0 THEN max_link / min_link END AS ratio, min_link, max_link,
       earlier.name AS `from`, later.name AS `to`,
       CASE WHEN min_high > 0 THEN max_link / min_high END AS ratio_low
ORDER BY CASE WHEN min_high > 0 THEN min_high / max_link ELSE min_high END, word
LIMIT $top
