-- A workload for the gate's benchmark: keys of text, an update and window functions, in memory.
CREATE TABLE visits(page TEXT, at INTEGER, ms REAL, PRIMARY KEY (page, at)) WITHOUT ROWID;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 190000)
  INSERT INTO visits SELECT '/page/' || hex(n * 613 % 4001), n, n * 37 % 1009 / 7.0 FROM numbers;
UPDATE visits SET ms = round(ms * 1.1, 2) WHERE at % 3 = 0;
SELECT max(mean) FROM (SELECT avg(ms) OVER (PARTITION BY page ORDER BY at ROWS 9 PRECEDING) AS mean FROM visits);
SELECT count(DISTINCT ms) FROM visits;
