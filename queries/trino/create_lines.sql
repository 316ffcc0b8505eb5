-- The table over the files of lake/write_lines.sql. Dropping it leaves the files.
create table if not exists lines (
    date date, cost decimal(38, 18), quantity decimal(38, 18), currency varchar, unit varchar,
    service varchar, subcategory varchar, meter varchar, meter_id varchar, family varchar, runtime varchar, product varchar,
    resource varchar, resource_name varchar, resource_id varchar, pipeline varchar, resource_group varchar,
    subscription varchar, subscription_name varchar, region varchar, charge_type varchar, pricing_model varchar,
    commitment varchar, customer varchar, cost_center varchar, billing_account varchar, billing_profile varchar,
    exchange_rate decimal(38, 18), layout varchar, tags map(varchar, varchar),
    month_days_covered varchar, month_closed boolean, thinned_days integer, thinned_weekend_quantity decimal(38, 18),
    month_coverage varchar,
    client varchar, basis varchar, month varchar
)
comment 'Actual and amortized lines: never sum without choosing a basis. The views costs and amortized_costs do.'
with (format = 'PARQUET', partitioned_by = array['client', 'basis', 'month'], external_location = {{text .}})
