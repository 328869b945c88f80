// Core words by the ratio of their strongest TISS link to their weakest (Eger & Mehler, Table 2).
// $weight is 'corrected' or 'raw'. The order follows the ratio's lower bound, so that a noisy link does not lead.
// A word whose weakest link is zero or less has no ratio, and comes first.
MATCH (w:Word {study: $study})
WHERE w.core
MATCH (w)-[:HAS_STATE]->(a:State)-[e:SELF_SIMILAR]->(b:State)
WITH w.text AS word, a.period * 1000 + b.period AS pair,
     CASE $weight WHEN 'raw' THEN e.raw ELSE e.corrected END AS link,
     CASE $weight WHEN 'raw' THEN e.raw ELSE e.corrected_high END AS high
// The weakest link's periods ride in the last six digits of a number that sorts as the link does.
WITH word, min(link) AS min_link, max(link) AS max_link, min(high) AS min_high,
     min(floor((link + 1) * 1000000000) * 1000000 + pair) % 1000000 AS pair
MATCH (earlier:Period {study: $study}), (later:Period {study: $study})
WHERE earlier.ordinal * 1000 + later.ordinal = pair
RETURN word, CASE WHEN min_link > 0 THEN max_link / min_link END AS ratio, min_link, max_link,
       earlier.name AS `from`, later.name AS `to`,
       CASE WHEN min_high > 0 THEN max_link / min_high END AS ratio_low
ORDER BY CASE WHEN min_high > 0 THEN min_high / max_link ELSE min_high END, word
LIMIT $top
