select count(*) from {{parquet .}}
