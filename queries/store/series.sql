-- The given files: a row per series and month, with the series' lines in parallel lists. Details are text, and
-- list_costs is empty where no line has one. A row has either one additional_info, or a list of each line's.
-- The first select has no rows: it supplies the columns that older files lack.
select
    null::date as "month",
    {{range core}}null::{{type .}} as {{.Name}}, {{end}}
    {{range details}}null::varchar as {{.Name}}, {{end}}null::varchar as additional_info,
    0 as lines, 0 as days, null::decimal(38, 18) as cost, null::decimal(38, 18) as quantity,
    null::decimal(38, 18) as weekend_quantity, null::date[] as dates, null::decimal(38, 18)[] as costs,
    null::decimal(38, 18)[] as quantities, null::decimal(38, 18)[] as list_costs, null::varchar[] as additional_infos
where false
{{- if .}}
union all by name
select * from {{parquet .}}
{{- end}}
