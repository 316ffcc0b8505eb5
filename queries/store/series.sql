-- The given files: a row per series and month, with the series' lines in three parallel lists.
{{if . -}}
select * from {{parquet .}}
{{- else -}}
select
    null::date as "month", '' as currency, '' as service, '' as subcategory, '' as meter, '' as meter_id, '' as unit,
    '' as product, '' as resource_id, '' as resource_group, '' as subscription, '' as subscription_name, '' as region,
    '' as charge_type, '' as pricing_model, '' as commitment, '' as customer, '' as cost_center, '' as billing_account,
    '' as billing_profile, '' as layout, null::map(varchar, varchar) as tags, null::decimal(38, 18) as exchange_rate,
    0 as lines, 0 as days, null::decimal(38, 18) as cost, null::decimal(38, 18) as quantity,
    null::decimal(38, 18) as weekend_quantity, null::date[] as dates, null::decimal(38, 18)[] as costs,
    null::decimal(38, 18)[] as quantities
where false
{{- end}}
