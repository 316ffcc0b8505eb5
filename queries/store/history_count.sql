select count(*) from {{parquet .}} where counted
