-- Runs the select that is its parameter. The driver prepares every statement, and DuckDB plans one that reads files
-- again when it runs: a third of a small question's time. Behind a parameter, it is planned only then.
select * from query(?)
