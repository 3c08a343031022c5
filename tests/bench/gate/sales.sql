-- A workload for the gate's benchmark: a table, an index, a join and a grouping, in memory.
CREATE TABLE sales AS
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 400000)
  SELECT n AS id, n * 7919 % 10007 AS customer, printf('item %d', n * 31 % 977) AS item FROM numbers;
CREATE INDEX by_customer ON sales(customer);
SELECT count(*) FROM (SELECT item, sum(customer) FROM sales GROUP BY item);
SELECT count(*) FROM sales a JOIN sales b ON a.customer = b.customer WHERE a.id < 30000 AND b.item LIKE '%7';
