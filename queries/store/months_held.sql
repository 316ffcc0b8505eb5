select distinct strftime("month", '%Y-%m') from {{parquet .}}
