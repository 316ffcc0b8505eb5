-- Hands the catalog's tables to DuckDB as JSON, for catalog_write.sql.
create or replace temp table staged as
select $1::json as months, $2::json as restatements, $3::json as seen, $4::json as runs, $5::json as files, $6::json as history
